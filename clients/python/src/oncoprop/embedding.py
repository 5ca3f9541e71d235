"""The call to the embedding service, which takes finished tables rather than files."""

import os
from collections.abc import Iterator, Sequence

import pyarrow as pa

from . import specs, tables
from .connection import Connection
from .errors import InputError
from .files import File
from .inputs import Input
from .v1.embedding_pb2 import EmbedOptions, EmbedRequest

_EDGE_COLUMNS = ["gene_a", "gene_b", "weight"]


def embed(
    connection: Connection, network: Input, scores: Input, p_values: bool | str | Sequence[str], options: EmbedOptions
) -> pa.Table:
    edges, values = _edges(_table(network, "network")), _scores(_table(scores, "scores"))
    if isinstance(p_values, bool):
        p_values = [name for name in values.column_names if p_values and name != "gene"]
    names = specs.several(p_values)
    edge_file, value_file = tables.encode(edges, "network"), tables.encode(values, "scores")

    def requests() -> Iterator[EmbedRequest]:
        yield EmbedRequest(options=options)
        yield from (EmbedRequest(p_value_column=name) for name in names)
        yield from (EmbedRequest(network=piece) for piece in edge_file.pieces())
        yield from (EmbedRequest(scores=piece) for piece in value_file.pieces())

    def attempt() -> bytes:
        with connection.stream(connection.embedding.Embed, requests()) as answers:
            return b"".join(answer.features for answer in answers)

    return tables.decode(File("features", connection.call(attempt)))


def _table(value: Input, name: str) -> pa.Table:
    return tables.decode(File.at(value)) if isinstance(value, str | os.PathLike) else tables.to_arrow(value, name)


def _edges(table: pa.Table) -> pa.Table:
    if {"gene_a", "gene_b"} <= set(table.column_names):
        return table.select([name for name in _EDGE_COLUMNS if name in table.column_names])
    if table.num_columns not in (2, 3):
        raise InputError("network: give two columns of genes and optionally a weight, or name them gene_a and gene_b")
    return table.rename_columns(_EDGE_COLUMNS[: table.num_columns])


def _scores(table: pa.Table) -> pa.Table:
    return table if "gene" in table.column_names else table.rename_columns(["gene", *table.column_names[1:]])
