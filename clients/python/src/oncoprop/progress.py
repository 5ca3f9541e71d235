"""Shows a run's notes and progress on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NoReturn

from tqdm import tqdm

from .records import Run

Progress = bool | Callable[[Run], None]


@contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[Run], None]]:
    if callable(progress):
        yield progress
    elif progress:
        with closing(_Display()) as display:
            yield display.show
    else:
        yield lambda run: None


class _Display:
    """A bar in a terminal or a notebook, and a line for each stage in a log."""

    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._said: set[str] = set()
        self._bar: tqdm[NoReturn] | None = None
        self._stage = ""

    def show(self, run: Run) -> None:
        for note in run.notes:
            self._say(note)
        if run.ended:
            return
        stage = _printable(run.stage) or "waiting"
        if not self._is_live:
            self._say(f"{stage} ...")
            return
        if self._bar is None or stage != self._stage:
            self.close()
            self._stage = stage
            layout = "{desc} {percentage:3.0f}%|{bar}| {n}/{total} [{elapsed}<{remaining}]" if run.total else "{desc}"
            self._bar = tqdm(desc=stage, total=run.total, initial=run.done, leave=False, bar_format=layout)
        self._bar.update(run.done - self._bar.n)

    def _say(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            tqdm.write(_printable(line), sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _printable(text: str) -> str:
    """Notes quote users' files, whose control characters must not reach a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
