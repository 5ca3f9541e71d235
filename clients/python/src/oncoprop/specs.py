"""From keyword arguments to what a server is asked to run. Each is the command-line flag of the same name."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from .errors import InputError
from .files import File, PathLike
from .inputs import Input
from .v1 import embedding_pb2, run_pb2

PathRule = Literal["none", "max", "mean"]


class _NetworkOptions(TypedDict, total=False):
    symbols: "Input | Literal[False] | None"
    gene_column: str | None
    network: "Input | None"
    scores: "Input | None"
    reference: "Input | None"
    score_column: str | Sequence[str] | None
    score_kind: Literal["p-value", "raw"] | None
    network_columns: Sequence[str] | None
    sheet: str | None
    skip_check: str | Sequence[str] | None
    no_data: bool | None


class EmbedOptions(_NetworkOptions, total=False):
    hops: int | None
    steps: int | None
    path: PathRule | None


class _StudyOptions(_NetworkOptions, total=False):
    labels: "Input | None"
    maf: "Input | None"
    samples: "Input | None"
    where: "str | Sequence[str] | Mapping[str, str | float | Sequence[str | float]] | None"
    panel: "Input | None"
    functional_network: "Input | None"
    gene_sets: "Input | None"
    label_column: str | None
    tier: int | None
    tumour_type: str | Sequence[str] | None
    build: str | None
    maf_columns: Mapping[str, str] | None


class AtlasOptions(_StudyOptions, total=False):
    seed: int | None


class ApplyOptions(_StudyOptions, total=False):
    features: "Input | None"
    imports: "Mapping[str, Input] | None"


class CheckOptions(AtlasOptions, ApplyOptions, total=False):
    by: str | None


class ExtractOptions(AtlasOptions, ApplyOptions, total=False):
    recipe: PathLike | None


class RankOptions(CheckOptions, ExtractOptions, EmbedOptions, total=False):
    genes: "Input | None"
    negatives: "Input | None"
    not_negative: "Input | None"
    folds: "Input | None"
    later_labels: "Input | None"
    classifier: str | Sequence[str] | None
    fdr: float | None
    atlas: PathLike | Literal[False] | None


# In the command line's order, so that both list their inputs alike.
_INPUTS = (
    *("network", "scores", "reference", "symbols", "labels", "maf", "samples", "panel", "functional_network"),
    *("features", "gene_sets", "genes", "negatives", "not_negative", "folds", "later_labels", "atlas"),
)
_MODEL_FILES = ("*.parquet", "features/*.parquet", "inputs/*.parquet", "bundle.json")


@dataclass
class Job:
    """A spec, and the role, value and method of each input that is yet to enter it. `files` has the others, by id."""

    spec: run_pb2.RunSpec
    inputs: list[tuple[str, Input, str]]
    files: dict[str, File] = field(default_factory=dict)

    def add(self, role: str, value: Input, method: str = "") -> None:
        self.inputs.append((role, value, method))


def rank(options: RankOptions) -> Job:
    task = run_pb2.RankTask(
        recipe=_recipe(options.get("recipe")),
        classifiers=[name.lower() for name in several(options.get("classifier"))],
        embedding=_embedding(options),
        fdr=options.get("fdr"),
        no_atlas=_is_none(options.get("atlas")),
    )
    return _job(run_pb2.RunSpec(rank=task), options, RankOptions.__optional_keys__)


def build_atlas(options: AtlasOptions) -> Job:
    return _job(run_pb2.RunSpec(build_atlas=run_pb2.BuildAtlasTask()), options, AtlasOptions.__optional_keys__)


def check(options: CheckOptions) -> Job:
    return _job(run_pb2.RunSpec(check=run_pb2.CheckTask()), options, CheckOptions.__optional_keys__)


def embed(options: EmbedOptions) -> Job:
    task = run_pb2.EmbedTask(options=_embedding(options))
    return _job(run_pb2.RunSpec(embed=task), options, EmbedOptions.__optional_keys__)


def extract(method: str, settings: Mapping[str, object], options: ExtractOptions) -> Job:
    task = run_pb2.ExtractTask(
        method=method.lower(),
        settings={name: json.dumps(value, default=_plain) for name, value in settings.items()},
        recipe=_recipe(options.get("recipe")),
    )
    return _job(run_pb2.RunSpec(extract=task), options, ExtractOptions.__optional_keys__)


def apply(run: PathLike, options: ApplyOptions) -> Job:
    folder = Path(run).expanduser()
    run_id = run if isinstance(run, str) and run.isalnum() and not folder.exists() else ""
    job = _job(run_pb2.RunSpec(apply=run_pb2.ApplyTask(run_id=run_id)), options, ApplyOptions.__optional_keys__)
    if not run_id:
        models = [path for pattern in _MODEL_FILES for path in sorted(folder.glob(f"models/{pattern}"))]
        if not models and (folder / "drivers.tsv").exists():
            raise InputError(f"{folder} is a `drivers` run, which has no model to apply; give `rank` the new MAF")
        if not (folder / "manifest.json").is_file():
            raise InputError(f"{folder} is not a run's folder: it has no manifest.json")
        # The server checks the models against the manifest.
        job.add("model", [*models, folder / "manifest.json"])
    return job


def _embedding(options: EmbedOptions) -> embedding_pb2.EmbedOptions:
    path = options.get("path")
    if path not in (None, "none", "max", "mean"):
        raise InputError(f"path must be 'none', 'max' or 'mean', not {path!r}")
    rule = embedding_pb2.PathRule.Value(f"PATH_RULE_{path or 'unspecified'}".upper())
    return embedding_pb2.EmbedOptions(hops=options.get("hops"), steps=options.get("steps"), path=rule)


def several(names: str | Sequence[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _conditions(where: str | Sequence[str] | Mapping[str, object] | None) -> list[str]:
    if not isinstance(where, Mapping):
        return several(where)
    lists = {
        name: own if isinstance(own, Iterable) and not isinstance(own, str) else [own] for name, own in where.items()
    }
    return [f"{name}={','.join(map(str, own))}" for name, own in lists.items()]


def _is_none(value: object) -> bool:
    """Whether a flag that takes `FILE|none` is turned off."""
    return value is False or (isinstance(value, str) and value.lower() == "none")


def _job(spec: run_pb2.RunSpec, options: Mapping[str, Any], known: frozenset[str]) -> Job:
    if unknown := options.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the choices are {', '.join(sorted(known))}")
    read = run_pb2.ReadOptions(
        score_columns=several(options.get("score_column")),
        network_columns=several(options.get("network_columns")),
        tumour_types=several(options.get("tumour_type")),
        maf_columns=[f"{role}={name}" for role, name in (options.get("maf_columns") or {}).items()],
        skip_checks=several(options.get("skip_check")),
        by=options.get("by"),
        conditions=_conditions(options.get("where")),
        no_symbols=_is_none(options.get("symbols")),
        no_data=bool(options.get("no_data")),
        **{name: options.get(name) for name in ("gene_column", "score_kind", "label_column", "tier", "build", "sheet")},
    )
    spec.MergeFrom(run_pb2.RunSpec(read=read, seed=options.get("seed") or 0))
    job = Job(spec, [])
    for name in _INPUTS:
        if options.get(name) is not None and not (name in ("symbols", "atlas") and _is_none(options[name])):
            job.add(name.replace("_", "-"), options[name])
    for method, value in (options.get("imports") or {}).items():
        job.add("import", value, method.lower())
    return job


def _recipe(given: PathLike | None) -> run_pb2.Recipe | None:
    if given is None:
        return None
    if isinstance(given, str) and not os.path.isfile(given):
        if "=" in given:
            return run_pb2.Recipe(name="custom", text=given)
        if not {".", "/"} & set(given):
            return run_pb2.Recipe(name=given.lower())
    file = File.at(given)
    if not (text := file.read().decode(errors="replace")):
        raise InputError(f"{file.name}: cannot be read as a recipe: it is empty")
    return run_pb2.Recipe(name=file.name, text=text)


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, for JSON."""
    if not hasattr(value, "tolist"):
        raise InputError(f"a setting cannot be a {type(value).__name__}")
    return value.tolist()
