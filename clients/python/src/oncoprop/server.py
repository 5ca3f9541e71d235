"""A private server on this machine."""

import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from .errors import Unavailable
from .files import PathLike
from .program import find

# Runs the server until a line or the end of standard input, then stops its process group and removes the folder $0.
# The pipe also ends when the interpreter is killed, as a notebook's is on a restart, which no exit handler would see.
_KEEPER = """
"$@" </dev/null &
exec 2>/dev/null
trap '' TERM
read -r line
kill 0
wait
command -p rm -rf "$0"
"""


class LocalServer:
    """Runs `oncoprop serve` on a free loopback port, with a random token, until it is closed or Python ends.

    `program` defaults to $ONCOPROP_BIN, then to the one installed with this package, then to `oncoprop` on the PATH.
    Without `store`, runs are kept in a private temporary folder that goes with the server. `flags` are further flags of
    `serve`, such as `--threads=4`.
    """

    address: str
    token: str

    def __init__(
        self, *, program: PathLike | None = None, store: PathLike | None = None, flags: Sequence[str] = ()
    ) -> None:
        found = find(program)
        self.token = secrets.token_hex(32)
        folder = tempfile.mkdtemp(prefix="oncoprop-")
        location = os.path.expanduser(store or folder)
        command = [found, "serve", "--listen=127.0.0.1:0", f"--store={location}", "--drain-timeout=0s", *flags]
        keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, folder, *command],
            # Python plugins see this interpreter's packages, unless the user has chosen another.
            env={"ONCOPROP_PYTHON": sys.executable, **os.environ, "ONCOPROP_TOKEN": self.token, "NO_COLOR": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            # A group of its own, so that Ctrl-C cancels a run and leaves the server.
            start_new_session=True,
        )
        self._stop = weakref.finalize(self, _stop, keeper, os.getpid())
        self._log: deque[str] = deque(maxlen=200)
        assert keeper.stderr
        for line in keeper.stderr:
            self._log.append(line)
            if listening := re.search(r"listening on (https?://[\d.]+:\d+)", line):
                self.address = listening[1]
                break
        else:
            self.close()
            raise Unavailable(f"the server did not start: {self.log.strip()}")
        # A pipe that nobody reads would block the server.
        self._reader = threading.Thread(target=self._log.extend, args=[keeper.stderr], daemon=True)
        self._reader.start()

    @property
    def log(self) -> str:
        """The server's latest log lines."""
        return "".join(self._log.copy())

    @property
    def is_running(self) -> bool:
        return self._stop.alive and self._reader.is_alive()

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _stop(keeper: "subprocess.Popen[str]", owner: int) -> None:
    # A forked child must leave its parent's server alone.
    if os.getpid() == owner:
        assert keeper.stdin
        with suppress(BrokenPipeError), keeper.stdin:
            keeper.stdin.write("\n")
        keeper.wait()
