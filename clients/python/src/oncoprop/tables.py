"""Between Arrow and what users hold. pandas and polars are imported only if results are wanted in them."""

import importlib
import io
import lzma
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa
import pyarrow.csv
import pyarrow.ipc
import pyarrow.parquet

from .errors import InputError
from .files import File

if TYPE_CHECKING:
    import pandas

_COMPRESSIONS: dict[bytes, Literal["gzip", "bz2", "zstd"]] = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\x28\xb5\x2f\xfd": "zstd",
}
# The server refuses a batch above 1 GiB.
_BATCH_ROWS = 1 << 16


def converter(kind: str) -> Callable[[pa.Table], Any]:
    """Gives the function that turns a result into the user's kind of table."""
    if kind not in ("arrow", "pandas", "polars"):
        raise InputError(f"tables must be 'arrow', 'pandas' or 'polars', not {kind!r}")
    if kind == "arrow":
        return lambda table: table
    # Imported now, so that a missing library shows before a run rather than after it.
    library = importlib.import_module(kind)
    return pa.Table.to_pandas if kind == "pandas" else library.from_arrow


def is_table(value: object) -> bool:
    """Whether this is a frame or a column of some library, rather than a plain collection."""
    is_arrow = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
    return is_arrow or _is(value, "pandas", "DataFrame", "Series") or _is(value, "polars", "LazyFrame")


def is_scalar(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)


def is_keyed(value: object) -> bool:
    """Whether this gives one value for each key, as a Series does."""
    return _is(value, "pandas", "Series") or (isinstance(value, Mapping) and all(map(is_scalar, value.values())))


def masked(table: pa.Table) -> pa.Table:
    """If the second column of two says yes or no, the keys for which it says yes."""
    values = table.columns[-1].to_pylist()
    if table.num_columns != 2 or any(value not in (True, False, None) for value in values):
        return table
    return table.filter(pa.array(map(bool, values), pa.bool_())).select([0])


def to_arrow(value: Any, name: str) -> pa.Table:
    try:
        return _to_arrow(value)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputError(f"{name}: this {type(value).__name__} cannot be made a table: {error}") from None


def _to_arrow(value: Any) -> pa.Table:
    if _is(value, "pandas", "Series"):
        return _of_pandas(value.to_frame())
    if _is(value, "pandas", "DataFrame"):
        return _of_pandas(value)
    if _is(value, "polars", "DataFrame", "LazyFrame"):
        table: pa.Table = value.lazy().collect().to_arrow()
        return table
    if _is(value, "polars", "Series"):
        value = value.to_arrow()
    if isinstance(value, pa.Array | pa.ChunkedArray):
        return pa.table([value], names=["gene"])
    if is_table(value):
        return pa.table(value)
    if isinstance(value, Mapping):
        if is_keyed(value):
            return pa.table({"gene": _column(value), _nameless(1): _column(value.values())})
        return pa.table({str(name): _column(values) for name, values in value.items()})
    rows = sorted(value) if isinstance(value, set | frozenset) else list(value)
    if all(map(is_scalar, rows)):
        return pa.table({"gene": _column(rows)})
    return pa.table({_nameless(place): _column(values) for place, values in enumerate(zip(*rows, strict=True))})


def _is(value: object, library: str, *classes: str) -> bool:
    # If the library has not been imported, the value cannot be one of its own.
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def _nameless(place: int) -> str:
    """The server judges a column of this name by its values, as in a file without a header."""
    return f"Unnamed: {place}"


def _of_pandas(frame: "pandas.DataFrame") -> pa.Table:
    columns: list[tuple[object, Any]] = []
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        # Unnamed integers are row numbers, perhaps filtered; any other index may hold the genes.
        if (values.dtype.kind not in "iu") if name is None else (name not in frame.columns):
            columns.append((name, values))
    columns.extend(frame.items())
    names = [name if isinstance(name, str) else _nameless(place) for place, (name, _) in enumerate(columns)]
    return pa.table([_column(values) for _, values in columns], names=names)


def _column(values: Any) -> Any:
    values = values if hasattr(values, "dtype") else list(values)
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        # Mixed types, such as chromosomes 1 and "X". The server reads numbers in text too.
        return pa.array([None if str(value) in ("None", "nan", "<NA>") else str(value) for value in values])


def encode(table: pa.Table, name: str) -> File:
    """As an Arrow IPC stream."""
    sink = pa.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, _BATCH_ROWS)
    return File(name, sink.getvalue().to_pybytes())


def decode(file: File) -> pa.Table:
    """Reads Parquet, Arrow IPC, or tab- or comma-separated text with a header, any of them compressed."""
    data = file.read()
    try:
        if data.startswith(b"\xfd7zXZ"):
            data = lzma.decompress(data)
        elif compression := next((name for start, name in _COMPRESSIONS.items() if data.startswith(start)), None):
            data = pa.input_stream(pa.py_buffer(data), compression=compression).read()
        source = pa.BufferReader(data)
        if data.startswith(b"PAR1"):
            return pyarrow.parquet.ParquetFile(source).read()
        if data.startswith(b"ARROW1"):
            return pyarrow.ipc.open_file(source).read_all()
        if data.startswith(b"\xff\xff\xff\xff"):
            return pyarrow.ipc.open_stream(source).read_all()
        return pyarrow.csv.read_csv(
            io.BytesIO(data),
            parse_options=pyarrow.csv.ParseOptions(delimiter="\t" if b"\t" in data[: data.find(b"\n")] else ","),
            # Numeric identifiers stay names.
            convert_options=pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(("gene", "group"), pa.string())),
        )
    except (pa.ArrowException, OSError, lzma.LZMAError) as error:
        raise InputError(f"{file.name}: cannot be read as a table: {error}") from None
