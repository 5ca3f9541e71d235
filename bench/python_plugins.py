#!/usr/bin/env python3
"""Measures what the bridge adds to a Python plugin's own work, on the MoPro paper's data.

One run records every fit and prediction that it asks of the plugin, and plain Python then makes the same ones. Against
that stands the CPU time of a run with the plugin and all its processes, less the stages that call no classifier, which
a run with naive Bayes measures. Everything is on one thread.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from harness import jobs
from harness import markdown as md
from harness.process import Timing, measure

BENCH = Path(__file__).resolve().parent
EXAMPLES = BENCH.parent / "plugins/examples/scripts"
PLUGINS = {"LightGBM": "lgbm.py", "A scikit-learn pipeline": "scaled_logistic.py"}
RECIPE = 'extends = "mopro"\nextractor = []\nbaselines = { features = [] }\n'
# As the bridge sets them, so that its own cost is all that differs.
SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_TOP_PAD_": str(64 << 20)}


def other_work(run: Timing) -> float:
    """The CPU seconds outside the stages that call a classifier. Stages are timed by the clock, hence the share."""
    calls = sum(own for stage, own in run.figures.items() if stage.startswith(("tuning", "fitting", "explaining")))
    return run.cpu_seconds * (1 - calls / run.seconds)


def compare(data: Path, script: Path, folder: Path, runs: int) -> list[str]:
    plugins, record, recipe = folder / "plugins", folder / "calls", folder / "recipe.toml"
    plugins.mkdir()
    shutil.copy(script, plugins / "measured.py")
    shutil.copy(BENCH / "programs/record_fits.py", plugins / "recorder.py")
    recipe.write_text(RECIPE)
    environment = {"ONCOPROP_PYTHON": sys.executable, "RECORDED_PLUGIN": str(script), "RECORDED_CALLS": str(record)}

    def rank(classifier: str) -> Timing:
        job = jobs.Job("rank", {**jobs.paper(data), "recipe": recipe, "classifier": classifier})
        return job.run(folder, f"--plugin-dir={plugins}", "--threads=1", environment=environment).checked()

    rank("recorder")
    replay = [sys.executable, BENCH / "programs/replay_fits.py", script, record]
    direct, bridged = [], []
    for _ in range(runs):
        figures = measure(*replay, environment=SETTINGS).checked().figures
        direct.append(figures["seconds"])
        bridged.append(rank("measured").cpu_seconds - other_work(rank("naive-bayes")))
    added = sorted(ours / theirs - 1 for ours, theirs in zip(bridged, direct, strict=True))
    seconds = [md.number(statistics.median(own)) for own in (direct, bridged)]
    return [f"{figures['fits']:.0f}", *seconds, f"{statistics.median(added):.0%}", f"{added[0]:.0%} to {added[-1]:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has networks/inweb3.tsv.gz, scores/pancan.tsv, labels/census_2020.txt")
    parser.add_argument("--runs", type=int, default=3, help="how many to take the median of")
    arguments = parser.parse_args()
    md.header("Plugin", "Fits", "Directly, s", "Through the bridge, s", "Added", "Range")
    for name, file in PLUGINS.items():
        with tempfile.TemporaryDirectory() as folder:
            md.row(name, *compare(arguments.data.resolve(), EXAMPLES / file, Path(folder), arguments.runs))


if __name__ == "__main__":
    main()
