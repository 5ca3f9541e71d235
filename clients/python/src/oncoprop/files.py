"""The bytes of one input, on disk or in memory."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from blake3 import blake3

from .errors import InputError

PathLike = str | os.PathLike[str]

_PIECE_BYTES = 1 << 20


@dataclass(frozen=True)
class File:
    name: str
    content: Path | bytes

    @classmethod
    def at(cls, location: PathLike) -> Self:
        path = Path(location).expanduser()
        file = cls(str(path), path)
        # A pipe can be read only once, and a missing file is reported here.
        return file if os.path.isfile(path) else cls(file.name, file.read())

    def open(self) -> BinaryIO:
        try:
            return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}") from None

    def read(self) -> bytes:
        with self.open() as reader:
            return reader.read()

    def pieces(self) -> Iterator[bytes]:
        with self.open() as reader:
            while piece := reader.read(_PIECE_BYTES):
                yield piece

    def digest(self) -> str:
        """The id that a server gives this content."""
        hasher = blake3()
        for piece in self.pieces():
            hasher.update(piece)
        return hasher.hexdigest()
