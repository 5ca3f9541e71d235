"""Finds the `oncoprop` program."""

import os
import shutil
from importlib import metadata
from pathlib import Path

from .errors import Unavailable
from .files import PathLike


def find(named: PathLike | None = None) -> str:
    """The first of `named`, $ONCOPROP_BIN, the program that was installed with this package, and that on the PATH."""
    name = os.path.expanduser(named or os.environ.get("ONCOPROP_BIN") or _installed() or "oncoprop")
    if not (found := shutil.which(name)):
        raise Unavailable(f"cannot find the program {name}; put oncoprop on the PATH, or its path in ONCOPROP_BIN")
    return found


def _installed() -> Path | None:
    # The installer's record is right even in a notebook whose environment was never activated, or after `--user`.
    site = Path(__file__).parents[1]
    records = [own.files or [] for own in metadata.distributions(name="oncoprop", path=[str(site)])]
    recorded = [site / file for files in records for file in files if file.match("bin/oncoprop")]
    # `pip install --target` moves the program here, and leaves the record as it was.
    moved = site / "bin/oncoprop"
    return next((path.resolve() for path in [moved, *recorded] if path.is_file()), None)
