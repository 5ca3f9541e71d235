"""Turns the value of an input argument into files."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from . import folders, tables
from .connection import Connection
from .errors import InputError
from .files import File, PathLike

if TYPE_CHECKING:
    import polars


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Input: TypeAlias = "PathLike | ArrowStream | polars.LazyFrame | Iterable[Any]"
"""A path, a table, a Series, a dict, a list of genes or of edges; or a list or dict of several inputs."""

_GENE_LISTS = {"labels", "later-labels", "genes", "negatives", "not-negative", "panel"}


def files(connection: Connection, role: str, value: Any, name: str | None = None) -> list[File]:
    """`name` is a key that the user gave. The server names cohorts, and columns that clash, after their files."""
    if _is_path(value):
        path = Path(value).expanduser()
        if role in folders.ROLES and path.is_dir():
            return [File.at(found) for found in folders.files(connection, role, path)]
        file = File.at(path)
        return [File(name or file.name, file.content)]
    name = name or role
    if isinstance(value, Mapping):
        if value and not {"gene", "gene_a"} & value.keys() and all(map(_is_whole_input, value.values())):
            return [file for key, item in value.items() for file in files(connection, role, item, str(key))]
        if role == "gene-sets":
            pairs = [(key, gene) for key, members in value.items() for gene in sorted(members)]
            value = {"set": [key for key, _ in pairs], "gene": [gene for _, gene in pairs]}
    elif not tables.is_table(value):
        if tables.is_scalar(value) or isinstance(value, bytes):
            raise InputError(f"{name}: give a path, a table or a collection, not {type(value).__name__}")
        value = sorted(value) if isinstance(value, set | frozenset) else list(value)
        if not value:
            raise InputError(f"{name}: it is empty")
        if all(map(_is_whole_input, value)) or (role not in _GENE_LISTS and any(map(_is_path, value))):
            names = [None if _is_path(item) else f"{name}_{place}" for place, item in enumerate(value, 1)]
            return [file for item, own in zip(value, names, strict=True) for file in files(connection, role, item, own)]
    table = tables.to_arrow(value, name)
    if role in _GENE_LISTS and tables.is_keyed(value):
        table = tables.masked(table)
    return [tables.encode(table, name)]


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_whole_input(item: object) -> bool:
    """Tells one of several inputs from a gene, an edge, a score or a column."""
    if isinstance(item, str):
        return os.path.exists(os.path.expanduser(item))
    return isinstance(item, os.PathLike | Mapping) or tables.is_table(item)
