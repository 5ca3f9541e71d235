"""Lists a folder of inputs. A server never opens a path, but it tells by their names and starts which files to send."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from .connection import Connection
from .errors import InputError
from .v1.orchestrator_pb2 import ChooseFilesRequest, ChooseFilesResponse

ROLES = ("maf", "reference")

# With one more start, a request is still well within what a server accepts.
_REQUEST_BYTES = 8 << 20


def files(connection: Connection, role: str, folder: Path) -> list[Path]:
    found = _walk(folder, set()) if role == "maf" else (path for path in _entries(folder) if not path.is_dir())
    paths = {_text(path): path for path in found}

    def choose(names: Iterable[str], starts: dict[str, bytes]) -> ChooseFilesResponse:
        request = ChooseFilesRequest(role=role, folder=_text(folder), paths=names, starts=starts)
        return connection.ask(connection.orchestrator.ChooseFiles, request)

    answer = choose(paths, {})
    taken = set(answer.chosen)
    for starts in _starts((paths[name] for name in answer.undecided), answer.start_bytes):
        taken.update(choose(starts, starts).chosen)
    if not taken:
        raise InputError(f"{folder}: the folder holds no mutations. Name the folder with the MAFs or VCFs")
    others = [str(path.relative_to(folder)) for name, path in paths.items() if name not in taken]
    if others and role == "maf":
        examples = ", ".join(others[:5])
        warnings.warn(f"{folder}: passed over files without called mutations ({len(others)}): {examples}", stacklevel=2)
    return [path for name, path in paths.items() if name in taken]


def _text(path: Path) -> str:
    """A file's name need not be UTF-8, and protobuf's strings must."""
    return bytes(path).decode(errors="backslashreplace")


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~")))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    # A link may lead back to a folder above it.
    if folder.resolve() not in seen:
        seen.add(folder.resolve())
        for path in _entries(folder):
            yield from _walk(path, seen) if path.is_dir() else [path]


def _starts(paths: Iterable[Path], size: int) -> Iterator[dict[str, bytes]]:
    """The first bytes of each file, as many at a time as fit in a request."""
    starts: dict[str, bytes] = {}
    total = 0
    # A pipe or a socket is no file of the folder, but a broken link may have been one.
    for path in (path for path in paths if path.is_file() or not path.exists()):
        try:
            with path.open("rb") as reader:
                start = starts[_text(path)] = reader.read(size)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        total += len(start)
        if total >= _REQUEST_BYTES:
            yield starts
            starts, total = {}, 0
    if starts:
        yield starts
