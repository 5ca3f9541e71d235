#!/usr/bin/env python3
"""Measures `rank --by`: its speed, and how often it finds a difference where there is none.

bench/groups.py DATA [--trials 100] [SECTION ...]

The sections are speed, chance and loads.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import markdown as md
from harness.process import PROGRAM, Timing, measure, median

SPLIT = ["pancanatlas/HNSC", "pancanatlas/LGG", "firehose/LUAD", "other/msk_impact_2017_subset"]
BY_LOAD = [
    "pancanatlas/BLCA",
    "pancanatlas/BRCA",
    "pancanatlas/HNSC",
    "firehose/LUAD",
    "firehose/STAD",
    "firehose/COAD",
]
# The giant genes that top a plain count of mutations.
LONG = {"TTN", "MUC16", "CSMD1", "CSMD3", "RYR2", "RYR3", "LRP1B", "USH2A", "SYNE1", "OBSCN", "FLG", "PCLO", "DNAH5"}


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.cohorts, self.table, self.run = data / "cohorts", scratch / "samples.tsv", scratch / "run"

    def rank(self, maf: Path, *flags: object) -> Timing:
        return measure(PROGRAM, "rank", "--maf", maf, "--out", self.run, *flags).checked()

    def patients(self, maf: Path) -> pd.DataFrame:
        """All but those with false calls, with their `samples` and `mutations`."""
        measure(PROGRAM, "check", "--maf", maf, "--out", self.table.with_name("checks.parquet")).checked()
        patients = pd.read_parquet(self.table.with_name("checks.patients.parquet"))
        return patients[patients["set_aside"] != "noisy"]

    def divide(self, maf: Path, patients: pd.DataFrame, groups: np.ndarray) -> Timing:
        table = pd.DataFrame({"sample": patients["samples"].str.split("; "), "group": groups}).explode("sample")
        table.to_csv(self.table, sep="\t", index=False)
        return self.rank(maf, "--samples", self.table, "--by", "group")

    def differing(self) -> list[str]:
        return list(pd.read_csv(self.run / "differences.tsv", sep="\t").query("called")["gene"])


def speed(bench: Bench) -> None:
    md.heading("Speed", "The whole command, with every group's report.")
    md.header("Groups of the 27 PanCancer Atlas cohorts", "Seconds", "Memory, MiB")
    maf = bench.cohorts / "pancanatlas"
    timing = median(partial(bench.rank, maf, "--by", "cohort"), 3)
    md.row("The cohorts", md.seconds(timing), md.mib(timing))
    patients = bench.patients(maf)
    for count in (10, 100):
        timing = bench.divide(maf, patients, np.arange(len(patients)) % count)
        md.row(f"{count} of equal size", md.seconds(timing), md.mib(timing))


def chance(bench: Bench, trials: int) -> None:
    md.heading("Random splits", "Each cohort is divided at random into two, three or four groups.")
    md.header("Cohort", "Trials", "With a difference")
    random = np.random.default_rng(1)
    for name in SPLIT:
        maf, wrong = bench.cohorts / f"{name}.maf.gz", 0
        patients = bench.patients(maf)
        for trial in range(trials):
            bench.divide(maf, patients, random.integers(0, 2 + trial % 3, len(patients)))
            wrong += bool(bench.differing())
        md.row(name, str(trials), str(wrong))


def loads(bench: Bench) -> None:
    md.heading("Splits by load", "Each cohort is divided at its median number of mutations.")
    md.header("Cohort", "Genes that differ", "Long passengers among them", texts=2)
    for name in BY_LOAD:
        maf = bench.cohorts / f"{name}.maf.gz"
        patients = bench.patients(maf)
        bench.divide(maf, patients, (patients["mutations"] > patients["mutations"].median()).to_numpy())
        md.row(name, " ".join(bench.differing()), str(len(LONG.intersection(bench.differing()))))


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", type=Path)
    cli.add_argument("sections", nargs="*", help="all by default")
    cli.add_argument("--trials", type=int, default=100, help="for each cohort")
    args = cli.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.data, Path(scratch))
        sections = {
            "speed": lambda: speed(bench),
            "chance": lambda: chance(bench, args.trials),
            "loads": lambda: loads(bench),
        }
        for name in args.sections or sections:
            sections[name]()


if __name__ == "__main__":
    main()
