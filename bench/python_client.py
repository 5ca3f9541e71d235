"""Times the paper's ranking from the command line and from the Python client, each as a whole new process.

pip install './clients/python[pandas]'
ONCOPROP_BIN=target/release/oncoprop python bench/python_client.py "$ONCOPROP_DATA"
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

INPUTS = {"network": "networks/inweb3.tsv.gz", "scores": "scores/pancan.tsv", "labels": "labels/census_2020.txt"}
TARGET = 0.10

# Each starts a server with an empty store, so no work is reused, and writes the same folder as the command line.
SCRIPT = """
import sys, oncoprop
out, recipe, network, scores, labels = sys.argv[1:]
{load}
with oncoprop.Client(tables={tables!r}) as client:
    client.rank(network=network, scores=scores, labels=labels, recipe=recipe).save(out)
"""
LOAD = """
import pandas
network, scores = (pandas.read_csv(path, sep="\\t", float_precision="round_trip") for path in (network, scores))
"""
SCRIPTS = {
    "Python, paths": SCRIPT.format(load="", tables="arrow"),
    "Python, pandas": SCRIPT.format(load=LOAD, tables="pandas"),
}
CLI = "Command line"


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    ranking: bytes


def command(way: str, out: str, recipe: str, paths: dict[str, Path]) -> list[str]:
    if way in SCRIPTS:
        return [sys.executable, "-c", SCRIPTS[way], out, recipe, *map(str, paths.values())]
    flags = [f"--{role}={path}" for role, path in paths.items()]
    return [os.environ.get("ONCOPROP_BIN", "oncoprop"), "rank", f"--out={out}", f"--recipe={recipe}", *flags]


def cpu_seconds() -> float:
    """Of all descendants that have ended, the server and its workers among them."""
    return os.times().children_user + os.times().children_system


def run(way: str, recipe: str, paths: dict[str, Path]) -> Run:
    with tempfile.TemporaryDirectory() as out:
        start, start_cpu = time.perf_counter(), cpu_seconds()
        ended = subprocess.run(command(way, out, recipe, paths), capture_output=True, text=True, check=False)
        if ended.returncode:
            sys.exit(ended.stderr)
        return Run(time.perf_counter() - start, cpu_seconds() - start_cpu, Path(out, "ranking.tsv").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help=f"the folder with {', '.join(INPUTS.values())}")
    parser.add_argument("--recipe", default="mopro")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-pandas", action="store_true", help="leave out the way that starts from data frames")
    arguments = parser.parse_args()
    paths = {role: arguments.data / name for role, name in INPUTS.items()}

    ways = [way for way in (CLI, *SCRIPTS) if not (arguments.no_pandas and "pandas" in way)]
    runs: dict[str, list[Run]] = {way: [] for way in ways}
    # In turns, so that a change in the machine's load falls on all alike.
    for way in ways * arguments.repeats:
        runs[way].append(run(way, arguments.recipe, paths))

    median = {way: statistics.median(run.seconds for run in runs[way]) for way in ways}
    added = {way: median[way] / median[CLI] - 1 for way in ways}
    print("| Way | Median seconds | Range | CPU seconds | Added time |\n|---|---|---|---|---|")
    for way in ways:
        seconds, cpu = [run.seconds for run in runs[way]], statistics.median(run.cpu_seconds for run in runs[way])
        share = "" if way == CLI else f"{100 * added[way]:+.1f} %"
        print(f"| {way} | {median[way]:.2f} | {min(seconds):.2f} to {max(seconds):.2f} | {cpu:.2f} | {share} |")
    if len({run.ranking for way in ways for run in runs[way]}) > 1:
        sys.exit("The rankings differ.")
    print(f"\nThe rankings are identical. The target of under {100 * TARGET:.0f} % is", end=" ")
    print("met." if max(added.values()) < TARGET else "missed.")


if __name__ == "__main__":
    main()
