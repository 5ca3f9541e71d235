"""The files of a run that has succeeded."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Generic, TypeVar

import pyarrow as pa

from . import atomic, tables
from .drivers import Drivers
from .errors import Error, InputError, NotFound
from .files import File, PathLike
from .records import Run
from .verdict import Verdict

Table = TypeVar("Table")

_MANIFEST = "manifest.json"


class Result(Generic[Table]):
    """A run's results. Each file is fetched when it is first asked for, which needs the client to be open."""

    def __init__(self, run: Run, download: Callable[[str], bytes], convert: Callable[[pa.Table], Table]) -> None:
        self.run = run
        self._download, self._convert = download, convert
        self._fetched: dict[str, bytes] = {}

    def __repr__(self) -> str:
        return f"<Result of {self.run.title}, run {self.run.id}: {', '.join(self.run.files)}>"

    @cached_property
    def ranking(self) -> Table:
        """Every gene, best first: `gene rank score known called`, then the recipe's own columns."""
        return self.table("ranking")

    @cached_property
    def drivers(self) -> Table:
        """The called rows of a `drivers` run's ranking."""
        _ = self.summary
        ranking = self._arrow("ranking")
        return self._convert(ranking.filter(ranking["called"]))

    @cached_property
    def differences(self) -> Table:
        """With `by`: whether each driver is more strongly selected in each group than in the rest."""
        return self.table("differences")

    @cached_property
    def pairs(self) -> Table:
        """Whether two drivers exclude each other or occur together."""
        return self.table("pairs")

    def group(self, name: str | int, table: str = "ranking") -> Table:
        """A table of one of the groups of `by`: its `ranking`, `drivers`, `pairs`, `checks` or `patients`."""
        groups, name = self.summary.groups, str(name)
        if name not in groups:
            raise NotFound(f"the run has no group {name}; it has {', '.join(groups) or 'none, for want of `by`'}")
        return self.table(f"{groups[name].folder}/{table}")

    @cached_property
    def checks(self) -> Table:
        """`check status detail`: what was looked for in the inputs, and what was done about it."""
        return self.table("checks")

    @property
    def summary(self) -> Drivers:
        """A `drivers` run's headlines: how many calls may be false, the cohort's power, the atlas."""
        if self.run.drivers is None:
            raise NotFound(f"only a run of the recipe drivers has drivers, and this is {self.run.title}; see `ranking`")
        return self.run.drivers

    @property
    def verdict(self) -> Verdict:
        """A learned ranking's headlines: what your data added to it, and what its calls are."""
        if self.run.verdict is None:
            raise NotFound(f"{self.run.title} has no verdict; a ranking that learns from known drivers has one")
        return self.run.verdict

    @cached_property
    def metrics(self) -> Table:
        """`model metric mean sd`, baselines included. A `drivers` run learns nothing, and has none."""
        return self.table("metrics")

    @property
    def manifest(self) -> dict[str, Any]:
        """The recipe, seed, input hashes, versions, chosen parameters and timings."""
        return dict(json.loads(self.read(_MANIFEST)))

    def table(self, name: str) -> Table:
        """One of `run.files`, with or without its ending: `holdout`, `excluded`, `methods/netsig`."""
        return self._convert(self._arrow(name))

    def _arrow(self, name: str) -> pa.Table:
        name = next((name + ending for ending in (".parquet", ".tsv") if name + ending in self.run.files), name)
        return tables.decode(File(name, self.read(name)))

    def read(self, name: str) -> bytes:
        """The content of one of `run.files`."""
        if name not in self.run.files:
            raise NotFound(f"the run has no result {name}; it has {', '.join(self.run.files)}")
        if name not in self._fetched:
            self._fetched[name] = self._download(name)
        return self._fetched[name]

    def save(self, folder: PathLike) -> Path:
        """Writes the folder that the command line would. An earlier run in it is replaced, and no other file is."""
        folder = Path(folder).expanduser()
        earlier = _earlier_files(folder)
        for name in self.run.files:
            if not _stays_inside(name):
                raise Error(f"the server offered a file named {name}")
            if name not in earlier and (folder / name).exists():
                raise InputError(f"{folder / name} is not from a run and would be overwritten. Choose another folder.")
        atomic.write(folder, {name: self.read(name) for name in self.run.files}, earlier - set(self.run.files))
        return folder


def _stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts and not {"\\", ":"} & set(name)


def _earlier_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        # Each name stands twice, so that damage to one cannot make it a name of the user's.
        is_sound = set(manifest["files"]) == set(manifest.get("checksums", manifest["files"]))
        if manifest["program"]["name"] == "oncoprop" and is_sound:
            return {_MANIFEST, *filter(_stays_inside, manifest["files"])}
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return set()
