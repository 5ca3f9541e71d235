"""The Python half of the bridge. The program holds this text, and has an interpreter run `serve`."""

from __future__ import annotations

import faulthandler
import functools
import gc
import importlib.machinery
import importlib.util
import inspect
import json
import linecache
import numbers
import os
import pickle
import random
import resource
import signal
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from typing import Any, BinaryIO

Fields = dict[str, Any]
Parts = dict[str, Any]

# Saved models name their classes by this module.
MODULE = "oncoprop_script"
MESSAGE_CHARACTERS = 3000
MOST_WARNINGS = 10


class BadInput(Exception):
    """The user can mend it, and the message says how. The run ends."""


class NotApplicable(Exception):
    """The inputs are sound, but the method has nothing to work on. The run goes on without it."""


class Misuse(Exception):
    """The file is not written as a plugin must be."""


def read_table(stream: bytes) -> Any:
    import pyarrow as pa

    return pa.ipc.open_stream(stream).read_all()


def write_table(table: Any) -> Any:
    import pyarrow as pa

    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def write_numbers(columns: dict[str, Any]) -> Any:
    import numpy as np
    import pyarrow as pa

    # `pa.array` would import pandas, which a classifier may not need.
    def column(values: Any) -> Any:
        values = np.ascontiguousarray(values, dtype=float)
        return pa.Array.from_buffers(pa.float64(), len(values), [None, pa.py_buffer(values)])

    return write_table(pa.Table.from_arrays([column(values) for values in columns.values()], list(columns)))


def reseed(seed: int) -> None:
    """So that code which draws from the global generators is repeatable too."""
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)


def parameter(name: str, default: object, given: Fields, tried: list[Any]) -> Fields:
    """Its type is that of its default. `given` is its entry in PARAMETERS, and `tried` are its values in GRID."""
    if unknown := given.keys() - {"help", "min", "max", "choices"}:
        raise Misuse(f"PARAMETERS gives `{name}` the key {min(unknown)!r}; it takes help, min, max and choices")
    own: Fields
    if isinstance(default, bool):
        own = {"type": "flag"}
    elif isinstance(default, numbers.Integral) and int(default) >= 0:
        own = {"type": "integer", "min": 0, "max": 2**31 - 1}
    elif isinstance(default, float):
        own = {"type": "number", "min": -1e300, "max": 1e300}
    elif isinstance(default, str):
        own = {"type": "choice", "choices": list(dict.fromkeys([default, *tried]))}
    else:
        kinds = "True or False, a whole number from 0, a float or a string"
        raise Misuse(f"the default of `{name}` must be {kinds}, not {default!r}")
    return {"name": name, "help": "", "default": default, **own, **given}


class Plugin:
    """What both kinds share: a function whose arguments with defaults are the plugin's parameters."""

    def __init__(self, module: types.ModuleType, function: Callable[..., Any]) -> None:
        self.declared, self.function = vars(module), function
        arguments = inspect.signature(function).parameters.values()
        self.defaults = {
            own.name: own.default for own in arguments if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD)
        }
        self.takes_seed = "seed" in self.defaults
        self.defaults.pop("seed", None)

    def describe(self) -> Fields:
        grid, given = self.declared.get("GRID", []), self.declared.get("PARAMETERS", {})
        grids = [
            {name: list(values) for name, values in own.items()} for own in ([grid] if isinstance(grid, dict) else grid)
        ]
        defaults = {
            name: own for name, own in self.defaults.items() if own is not None and own is not inspect.Parameter.empty
        }
        if unknown := given.keys() - defaults.keys():
            raise Misuse(f"PARAMETERS names `{min(unknown)}`, which is not an argument with a default")
        return {
            "version": str(self.declared.get("VERSION", "")),
            "summary": (self.declared["__doc__"] or "").strip().partition("\n")[0].rstrip("."),
            "citation": self.declared.get("CITATION", ""),
            "parameters": [
                parameter(name, default, given.get(name, {}), [value for own in grids for value in own.get(name, [])])
                for name, default in defaults.items()
            ],
            "grid": grids,
        }

    def call(self, seed: int, settings: Fields, **tables: Any) -> Any:
        reseed(seed)
        # JSON does not tell 1.0 from 1, and scikit-learn does.
        typed = {name: float(own) if isinstance(self.defaults[name], float) else own for name, own in settings.items()}
        return self.function(**tables, **typed, **({"seed": seed} if self.takes_seed else {}))


class Classifier(Plugin):
    """`classifier(...)` gives an estimator with `fit`, and `predict_proba` or `decision_function`."""

    def describe(self) -> Fields:
        for name, default in self.defaults.items():
            if default is inspect.Parameter.empty:
                raise Misuse(f"the argument `{name}` of classifier() needs a default")
        return {**super().describe(), "kind": "classifier"}

    def fit(self, request: Fields, parts: Parts) -> Parts:
        model = self.fitted(request["seed"], request["settings"], *self.training(parts))
        return {"model": pickle.dumps(model, protocol=5)}

    def search(self, request: Fields, parts: Parts) -> Parts:
        (features, labels), validation = self.training(parts), self.matrix(parts["validation"])
        # An estimator may change what it is given.
        models = (self.fitted(request["seed"], own, features.copy(), labels.copy()) for own in request["grid"])
        scores = {str(point): self.scores(model, validation.copy())["score"] for point, model in enumerate(models)}
        return {"scores": write_numbers(scores)}

    def predict(self, _: Fields, parts: Parts) -> Parts:
        return {"scores": write_numbers(self.scores(unpickle(parts["model"]), self.matrix(parts["features"])))}

    def training(self, parts: Parts) -> tuple[Any, Any]:
        import numpy as np

        return self.matrix(parts["features"]), np.array(read_table(parts["labels"])["label"].to_pylist(), dtype=int)

    def matrix(self, stream: bytes) -> Any:
        table = read_table(stream)
        if self.declared.get("DATA_FRAMES"):
            return table.to_pandas(use_threads=False).copy()
        return table.to_batches()[0].to_tensor().to_numpy()

    def fitted(self, seed: int, settings: Fields, features: Any, labels: Any) -> Any:
        model = self.call(seed, settings)
        if not hasattr(model, "fit"):
            raise Misuse(f"classifier() must return an estimator with a method `fit`, not {type(model).__name__}")
        try:
            model.fit(features, labels)
        except ValueError as error:
            # This is how scikit-learn refuses data.
            raise BadInput(trace(error)) from None
        return model

    @staticmethod
    def scores(model: Any, features: Any) -> Fields:
        import numpy as np

        reseed(0)
        if hasattr(model, "predict_proba"):
            probabilities = np.asarray(model.predict_proba(features), dtype=float)
            positive = probabilities[:, -1] if probabilities.ndim == 2 else probabilities
            return {"score": positive, "probability": positive}
        if hasattr(model, "decision_function"):
            scores = np.asarray(model.decision_function(features), dtype=float).ravel()
            return {"score": scores, "probability": 0.5 + 0.5 * np.tanh(scores / 2)}
        raise Misuse(f"{type(model).__name__} has neither `predict_proba` nor `decision_function`")


# Explaining a ranking asks the same few models again and again.
@functools.lru_cache(maxsize=4)
def unpickle(model: bytes) -> Any:
    return pickle.loads(model)


class Extractor(Plugin):
    """`extract(...)` takes a DataFrame for each argument that has no default, or None for one."""

    def describe(self) -> Fields:
        features, inputs = self.declared.get("FEATURES"), self.declared.get("INPUTS", {})
        if not features or not isinstance(features, dict):
            raise Misuse('an extractor must name its columns, as in FEATURES = {"p": "p_value", "share": "score"}')
        tables = {name: own for name, own in self.defaults.items() if own is None or own is inspect.Parameter.empty}
        return {
            **super().describe(),
            "kind": "extractor",
            "inputs": [
                {"name": name, "help": inputs.get(name, ""), "required": default is not None}
                for name, default in tables.items()
                if name != "labels"
            ],
            "uses_labels": "labels" in tables,
            "features": [{"name": name, "kind": kind} for name, kind in features.items()],
            "outputs": [{"name": name, "help": text} for name, text in self.declared.get("OUTPUTS", {}).items()],
            "references": self.declared.get("REFERENCES", []),
        }

    def open(self, request: Fields, parts: Parts) -> Parts:
        self.settings = request["settings"]
        self.inputs = {name: self.frame(stream) for name, stream in parts.items() if name in self.defaults}
        return {}

    def extract(self, request: Fields, parts: Parts) -> Parts:
        import pandas as pd
        import pyarrow as pa

        # Copies, or a function that changes its inputs would carry labels from one fold to the next.
        tables = {name: frame.copy() for name, frame in self.inputs.items()}
        if "labels" in parts:
            tables["labels"] = self.frame(parts["labels"]).astype({"label": "boolean"})
        result, written = self.call(request["seed"], self.settings, **tables), {}
        for name, frame in (result if isinstance(result, dict) else {"features": result}).items():
            if not isinstance(frame, pd.DataFrame):
                raise Misuse(f"extract() must return a DataFrame, or a dict of them, not {type(frame).__name__}")
            if "gene" in frame.index.names and "gene" not in frame:
                frame = frame.reset_index()
            written[name] = write_table(pa.Table.from_pandas(frame, preserve_index=False, nthreads=1))
        return written

    @staticmethod
    def frame(stream: bytes) -> Any:
        return read_table(stream).to_pandas(use_threads=False)


class FromSource(importlib.machinery.SourceFileLoader):
    """Neither reads nor writes bytecode, which can miss an edit that is made within a second."""

    def get_code(self, fullname: str) -> types.CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Helpers:
    """Finds the files beside a plugin whose names start with an underscore. The others are plugins themselves."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        file = os.path.join(self.folder, f"{name}.py")
        is_there = name.startswith("_") and os.path.isfile(file)
        return importlib.util.spec_from_file_location(name, file, loader=FromSource(name, file)) if is_there else None


def load(file: str, source: bytes) -> Plugin:
    # What is imported lives as long as the process, so looking for garbage among it would only take time.
    gc.disable()
    # Their absence should show now, and not in the middle of a run.
    import numpy  # noqa: F401
    import pyarrow  # noqa: F401

    errors = sys.modules["oncoprop_plugin"] = types.ModuleType("oncoprop_plugin")
    vars(errors).update(BadInput=BadInput, NotApplicable=NotApplicable)
    sys.meta_path.append(Helpers(os.path.dirname(file)))
    module = sys.modules[MODULE] = types.ModuleType(MODULE)
    module.__file__, sys.argv = file, [file]
    # Tracebacks show the text that runs, even if the file has changed since.
    linecache.cache[file] = (len(source), None, source.decode(errors="replace").splitlines(keepends=True), file)
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    gc.freeze()
    gc.enable()
    kinds = {"classifier": Classifier, "extract": Extractor}
    found = [kind(module, vars(module)[name]) for name, kind in kinds.items() if callable(vars(module).get(name))]
    if len(found) != 1:
        raise Misuse(
            "a plugin defines either the function classifier() or extract(). "
            "If this file is a helper, start its name with an underscore."
        )
    return found[0]


def environment() -> list[str]:
    """The interpreter, and the name and version of each installed package."""
    names = [
        name
        for folder in sys.path
        if os.access(folder, os.R_OK) and os.path.isdir(folder)
        for name in os.listdir(folder)
    ]
    return [sys.version, *sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))]


def trace(error: BaseException) -> str:
    """The traceback without the bridge's own frames. Of a long one, the start and the end."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == "<bridge>":
        frames = frames.tb_next
    text, half = "".join(traceback.format_exception(type(error), error, frames)).strip(), MESSAGE_CHARACTERS // 2
    return text if len(text) <= MESSAGE_CHARACTERS else f"{text[:half]}\n...\n{text[-half:]}"


def failure(error: BaseException) -> Fields:
    for kind, status in [(BadInput, "bad_input"), (NotApplicable, "not_applicable"), (Misuse, "failed")]:
        if isinstance(error, kind):
            return {"status": status, "message": str(error)}
    message = trace(error)
    if isinstance(error, ModuleNotFoundError):
        message += (
            f"\nInstall it for {sys.executable}, or choose another Python with --plugin-python or ONCOPROP_PYTHON."
        )
    return {"status": "failed", "message": message}


def plain(value: Any) -> Any:
    """A grid may hold NumPy's numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise Misuse(f"its description holds {value!r}, which is not a number, a string, a list or a dict")


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    for pipe in (requests, replies):
        os.set_inheritable(pipe.fileno(), False)
    # A core dump would hold patients' data.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A crash or an interrupt prints the stack, even from within compiled code.
    faulthandler.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    faulthandler.register(signal.SIGINT, chain=True)

    plugin = None
    for line in requests:
        request = json.loads(line)
        parts = {part["name"]: requests.read(part["bytes"]) for part in request["parts"]}
        reply: Fields = {"status": "ok"}
        given: Parts = {}
        try:
            if plugin is None:
                plugin = load(request["file"], parts["source"])
                description = json.loads(json.dumps(plugin.describe(), default=plain, allow_nan=False))
                reply.update(description=description, environment=environment())
            else:
                with warnings.catch_warnings(record=True) as caught:
                    given = getattr(plugin, request["call"])(request, parts)
                said = dict.fromkeys(str(own.message)[:MESSAGE_CHARACTERS] for own in caught)
                reply["warnings"] = list(said)[:MOST_WARNINGS]
        except BaseException as error:  # noqa: BLE001
            reply = failure(error)
        reply["parts"] = [{"name": name, "bytes": len(content)} for name, content in given.items()]
        replies.writelines([json.dumps(reply, ensure_ascii=False).encode(errors="replace"), b"\n", *given.values()])
        replies.flush()
