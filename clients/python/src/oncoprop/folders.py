"""Picks the input files out of a folder. A server never opens a path, so this falls to the client."""

import gzip
import re
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path

from .errors import InputError

_REFERENCE = re.compile(
    r"(hgnc_complete_set)|(site_counts_hg19|site_counts_hg38|gene_covariates|proteins|phosphosites|kinase_domains)(\.|$)"
)
_MAF_NAME = re.compile(r"\.maf(\.\w+)*$|^data_mutations(_extended)?(\.|$)")
_MAF_HEADER = re.compile(rb"^(?!#)(.*[\t,])?\"?variant_classification\"?([\t,]|\r?$)", re.IGNORECASE | re.MULTILINE)


def reference_tables(folder: Path) -> list[Path]:
    tables: dict[str, Path] = {}
    for path in _entries(folder):
        if known := _REFERENCE.match(path.name.lower()):
            # Of a table and its gzipped copy, the plain one sorts first and is taken.
            tables.setdefault(known[1] or known[2], path)
    if not tables:
        raise InputError(f"{folder}: the folder holds no reference table, such as hgnc_complete_set.txt.gz")
    return list(tables.values())


def mafs(folder: Path) -> list[Path]:
    is_maf = {path: _is_maf(path) for path in _walk(folder, set())}
    if not any(is_maf.values()):
        raise InputError(f"{folder}: the folder holds no MAF. Name the folder with the MAFs, unpacking any archive")
    if others := [str(path.relative_to(folder)) for path in is_maf if not is_maf[path]]:
        examples = ", ".join(others[:5])
        warnings.warn(f"{folder}: passed over files that are not MAFs ({len(others)}): {examples}", stacklevel=2)
    return [path for path in is_maf if is_maf[path]]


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


def _is_maf(path: Path) -> bool:
    """A file that is named like a MAF is always taken, so that a damaged one is an error and never a lost sample."""
    name = path.name.lower()
    if _MAF_NAME.search(name):
        if name.endswith((".partial", ".part", ".crdownload")):
            raise InputError(f"{path}: this download is unfinished. Finish it, or remove the file")
        return True
    # cBioPortal keeps the read counts of mutations that were not called in a MAF of their own.
    if name.startswith("data_mutations_uncalled") or not path.is_file():
        return False
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as reader:
            return bool(_MAF_HEADER.search(reader.read(1 << 16)))
    except (OSError, EOFError, zlib.error):
        return False
