#!/usr/bin/env python3
"""Times MoPro beside a SciPy and scikit-learn script, and compares their AUPRC on the same splits and grids.

    bench/mopro.py DATA BASELINE [--only embed|rank]

BASELINE is that script. Its `classifier(name)` gives a scikit-learn model and grid, which are fitted here on the
splits of our own run, with five-fold tuning on every core as the script does it.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType

import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

PROGRAM = os.environ.get("ONCOPROP_BIN", "target/release/oncoprop")
CLASSIFIERS = ["logistic", "svm", "forest", "boosting"]


def measure(*command: object) -> tuple[float, float]:
    """A whole process's seconds and peak MiB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        subprocess.run(["time", "-f", "%M", "-o", peak.name, *map(str, command)], check=True, capture_output=True)
        return time.perf_counter() - start, int(peak.read()) / 1024


def embed(network: Path, scores: Path, baseline: Path, scratch: Path) -> None:
    print("| Path rule | Baseline, s | oncoprop, s | Ratio | Baseline, MiB | oncoprop, MiB |")
    for rule in ["none", "max", "mean"]:
        theirs = [
            measure(sys.executable, baseline, "embed", network, scores, scratch / "theirs.tsv", "--path", rule)
            for _ in range(3)
        ]
        flags = ["--network", network, "--scores", scores, "--path", rule, "--out", scratch / "ours.parquet"]
        ours = [measure(PROGRAM, "embed", *flags) for _ in range(9)]
        (slow, large), (fast, small) = statistics.median_low(theirs), statistics.median_low(ours)
        print(f"| {rule} | {slow:.2f} | {fast:.3f} | {slow / fast:.1f} | {large:.0f} | {small:.0f} |", flush=True)


def scikit_learn(script: ModuleType, name: str, run: Path) -> tuple[float, float]:
    """The mean hold-out AUPRC on the run's splits, and the seconds that it took."""
    features = pd.read_parquet(run / "features.parquet").set_index("gene")
    model, grid = script.classifier(name)
    pipeline = Pipeline([("scale", StandardScaler()), ("model", model)])
    search = GridSearchCV(pipeline, {f"model__{k}": v for k, v in grid.items()}, scoring="average_precision", n_jobs=-1)
    start, areas = time.perf_counter(), []
    for _, split in pd.read_parquet(run / "splits.parquet").groupby("split"):
        # The search takes its folds in row order.
        train, test = split[split.part == "train"].sample(frac=1, random_state=0), split[split.part == "holdout"]
        search.fit(features.loc[train.gene].to_numpy(), train.label)
        rows = features.to_numpy()
        has_margin = hasattr(search, "decision_function")
        scores = search.decision_function(rows) if has_margin else search.predict_proba(rows)[:, 1]
        areas.append(average_precision_score(test.label, pd.Series(scores, features.index)[test.gene]))
    return statistics.mean(areas), time.perf_counter() - start


def rank(network: Path, scores: Path, labels: Path, baseline: Path, run: Path) -> None:
    spec = importlib.util.spec_from_file_location("baseline", baseline)
    assert spec and spec.loader
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)

    flags = ["--network", network, "--scores", scores, "--labels", labels, "--out", run]
    whole, peak = measure(PROGRAM, "rank", "--recipe", "mopro", *flags)
    stages = {
        timing["stage"]: timing["seconds"] for timing in json.loads((run / "manifest.json").read_text())["timings"]
    }
    auprc = pd.read_csv(run / "metrics.tsv", sep="\t").query("metric == 'auprc'").set_index("model")["mean"]
    print("| Classifier | scikit-learn AUPRC | oncoprop AUPRC | scikit-learn, s | oncoprop, s | Ratio |")
    total = 0.0
    for name in CLASSIFIERS:
        area, slow = scikit_learn(script, name, run)
        fast, total = stages[f"tuning {name}"] + stages[f"fitting {name}"], total + slow
        print(f"| {name} | {area:.3f} | {auprc[name]:.3f} | {slow:.1f} | {fast:.2f} | {slow / fast:.1f} |", flush=True)
    print(
        f"| their four fits; our whole command, {peak:.0f} MiB | | | {total:.1f} | {whole:.2f} | {total / whole:.1f} |"
    )


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", type=Path)
    cli.add_argument("baseline", type=Path)
    cli.add_argument("--only", choices=["embed", "rank"])
    args = cli.parse_args()
    network, scores = args.data / "networks/inweb3.tsv.gz", args.data / "scores/pancan.tsv"
    with tempfile.TemporaryDirectory() as scratch:
        if args.only != "rank":
            embed(network, scores, args.baseline, Path(scratch))
        if args.only != "embed":
            rank(network, scores, args.data / "labels/census_2020.txt", args.baseline, Path(scratch) / "run")


if __name__ == "__main__":
    main()
