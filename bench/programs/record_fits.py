"""Stands in for a plugin's estimator, and writes down every fit and prediction that a run asks of it."""

import itertools
import os
import pickle
import runpy
from pathlib import Path
from typing import Any

_ORIGINAL = runpy.run_path(os.environ["RECORDED_PLUGIN"])
_NUMBERS = itertools.count()
GRID = _ORIGINAL["GRID"]


def _record(*call: object) -> None:
    with Path(os.environ["RECORDED_CALLS"]).open("ab") as calls:
        pickle.dump(call, calls)


class Recorder:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.number, self.settings = next(_NUMBERS), settings
        self.model = _ORIGINAL["classifier"](**settings)

    def fit(self, features: Any, labels: Any) -> None:
        _record("fit", self.number, self.settings, features, labels)
        self.model.fit(features, labels)

    def predict_proba(self, features: Any) -> Any:
        _record("predict", self.number, features)
        return self.model.predict_proba(features)


def classifier(**settings: Any) -> Recorder:
    return Recorder(settings)


# The plugin's parameters are read from the signature.
classifier.__wrapped__ = _ORIGINAL["classifier"]  # type: ignore[attr-defined]
