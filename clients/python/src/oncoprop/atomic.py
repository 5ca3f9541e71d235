"""Writes a run's files so that, wherever the process is killed, a reader finds all the old ones or all the new.

The steps and names are the command line's, in `crates/tables/src/atomic.rs`, so either can finish what the other began.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from blake3 import blake3

_SCRATCH = ".oncoprop-" + blake3(b"").hexdigest()[:16]


def write(folder: Path, files: Mapping[str, bytes], stale: Iterable[str]) -> None:
    """The files replace their namesakes, and the `stale` ones go. A failure, such as a full disk, changes nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    with _scratch(folder) as scratch:
        for name, content in files.items():
            _with_parent(scratch / "new" / name).write_bytes(content)
        stale = [name for name in stale if (folder / name).is_file()]
        # Windows cannot turn a link to a folder in one step.
        if sys.platform != "win32":
            with suppress(OSError):
                (scratch / "now").symlink_to("old")
        if (scratch / "now").is_symlink():
            _switch(folder, [*files, *stale])
        else:
            # A file system without links can only take the files one by one.
            for name in files:
                (scratch / "new" / name).replace(_with_parent(folder / name))
            for name in stale:
                (folder / name).unlink()


def _switch(folder: Path, names: list[str]) -> None:
    scratch = folder / _SCRATCH
    for name in (name for name in names if (folder / name).exists()):
        file, kept = (folder / name).resolve(), _with_parent(scratch / "old" / name)
        try:
            kept.hardlink_to(file)
        except OSError:
            shutil.copy(file, kept)
    for target, path in [
        *((_link_target(Path(name)), folder / name) for name in names),
        (Path("new"), scratch / "now"),
    ]:
        (scratch / "link").symlink_to(target)
        (scratch / "link").replace(_with_parent(path))


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """An empty hidden folder, once any other writer has finished. At the end it is settled and removed."""
    scratch = folder / _SCRATCH
    while True:
        is_new = False
        with suppress(FileExistsError):
            scratch.mkdir()
            is_new = True
        with ExitStack() as held:
            if _lock(scratch, held):
                held.callback(_remove, folder)
                if is_new:
                    yield scratch
                    return


def _lock(scratch: Path, held: ExitStack) -> bool:
    """Tells whether the name still stands for the folder that was locked."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        descriptor = os.open(scratch, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        held.callback(os.close, descriptor)
        # Some network file systems have no such lock.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        return os.path.samestat(scratch.lstat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def _remove(folder: Path) -> None:
    """First replaces each link into the scratch folder by the file that it leads to, or removes it if there is none."""
    scratch = folder / _SCRATCH
    for name in [path.relative_to(side) for side in (scratch / "new", scratch / "old") for path in side.rglob("*")]:
        link, file = folder / name, scratch / "now" / name
        if not link.is_symlink() or link.readlink() != _link_target(name):
            continue
        if file.exists():
            file.replace(link)
        else:
            link.unlink()
            with suppress(OSError):
                os.removedirs(link.parent)
    shutil.rmtree(scratch)


def _link_target(name: Path) -> Path:
    return Path(*[".."] * (len(name.parts) - 1), _SCRATCH, "now", name)


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
