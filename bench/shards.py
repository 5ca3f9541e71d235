#!/usr/bin/env python3
"""Measures how evenly a run divides into shards, and projects the speed-up with one core for each shard.

Every process runs here, one after the other and on one thread, and is measured by its CPU time. The projection lets
each stage last as long as its slowest shard. It leaves out starting pods, the network and the store's latency.
"""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARDS = (1, 2, 8, 32)
STAGES = ("label-aware", "tuning", "fits")
# All 36 embedding settings, but fewer classifiers, so that one machine can run it five times in minutes.
RECIPE = """
extends = "mopro-search"
extractor = []
classifier = [{ plugin = "logistic" }, { plugin = "boosting", grid = [{ rounds = [100] }] }]
baselines = { features = ["degree"] }
"""


def cpu_seconds(*command: str) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    ran = subprocess.run([*command, "--threads=1"], capture_output=True, text=True, check=False)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    return so_far() - before


def store_run(program: str, rank: list[str]) -> str:
    """Leaves a cancelled run in the store, for workers to compute, and gives its id."""
    serve = [program, "serve", "--listen=127.0.0.1:0", "--store=store"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"listening on (\S+)", line) for line in server.stderr or [])
            remote = f"--server={next(filter(None, found))[1]}"
            run = subprocess.check_output([*rank, "--detach", remote], text=True).strip()
            cpu_seconds(program, "runs", "cancel", run, remote)
        finally:
            server.terminate()
    return run


def count_units() -> int:
    return len(list(Path("store/units").glob("*/*")))


def measure(program: str, rank: list[str], run: str, shards: int, units: dict[str, int]) -> list[list[float]]:
    """Each process's seconds in the features, each stage and the assembly. The first call fills `units`."""

    def stage(name: str, count: int) -> list[float]:
        worker = [program, "worker", "--store=store", f"--run={run}", f"--stage={name}", f"--shards={count}"]
        return [cpu_seconds(*worker, f"--shard={index}") for index in range(count)]

    shutil.rmtree("store/units", ignore_errors=True)
    steps = [stage("features", 1)]
    for name in STAGES:
        before = count_units()
        seconds = stage(name, min(shards, units.get(name, 1)))
        if units.setdefault(name, count_units() - before):
            steps.append(seconds)
    steps.append([cpu_seconds(*rank, "--store=store", "--out=assembled")])
    assert json.loads(Path("assembled/manifest.json").read_text())["units"]["computed"] == 0
    assert Path("assembled/ranking.tsv").read_text() == Path("alone/ranking.tsv").read_text()
    return steps


def row(shards: int, steps: list[list[float]], alone: float) -> str:
    features, *stages, assembly = steps
    serial, path = features[0] + assembly[0], sum(map(max, steps))
    cells = [str(shards)]
    for seconds in stages:
        cells += [f"{max(seconds):.1f}", f"{statistics.mean(seconds) / max(seconds):.0%}"]
    cells += [f"{serial:.1f}", f"{serial / path:.0%}", f"{sum(map(sum, steps)):.0f}", f"{path:.1f}"]
    return " | ".join(["", *cells, f"{alone / path:.1f}", ""]).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has networks/inweb3.tsv.gz, scores/pancan.tsv, labels/census_2020.txt")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/oncoprop")
    parser.add_argument("--recipe", type=Path, help="a recipe file, in place of the cut-down search")
    arguments = parser.parse_args()
    data, program = arguments.data.resolve(), str(arguments.program.resolve())
    recipe = arguments.recipe.read_text() if arguments.recipe else RECIPE
    rank = [program, "rank", "--recipe=recipe.toml", f"--network={data}/networks/inweb3.tsv.gz"]
    rank += [f"--scores={data}/scores/pancan.tsv", f"--labels={data}/labels/census_2020.txt"]

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("recipe.toml").write_text(recipe)
        alone, run = cpu_seconds(*rank, "--out=alone"), store_run(program, rank)
        units: dict[str, int] = {}
        rows = [row(shards, measure(program, rank, run, shards, units), alone) for shards in SHARDS]

    print(f"One process: {alone:.1f} CPU seconds. Units: {units}. Balance is the mean shard over the slowest.\n")
    header = ["Shards"]
    for name in filter(units.get, STAGES):
        header += [f"Slowest {name} shard, s", "Balance"]
    header += ["Serial, s", "Serial share", "All CPU, s", "Projected time, s", "Projected speed-up"]
    print(f"| {' | '.join(header)} |", "|--:" * len(header) + "|", *rows, sep="\n")


if __name__ == "__main__":
    main()
