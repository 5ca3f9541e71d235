#!/usr/bin/env python3
"""Measures the `stack` recipe against MoPro on five benchmarks, or one kind of evidence at a time, or on single cohorts.

Every figure is from a run's own `metrics.tsv`. Runs that are already in the work folder are not repeated.
"""

import argparse
import csv
import gzip
import subprocess
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pandas as pd

STACK = ["--recipe", "stack"]
# The repeats give only the final scores, so measures on held-out genes are the same without them.
MEASURED = "extends = 'stack'\nprotocol = { kind = 'positive-unlabeled' }\n"
UVM_DRIVERS = {"GNAQ", "GNA11", "BAP1", "SF3B1", "EIF1AX", "CYSLTR2", "PLCB4", "SRSF2"}
# MoPro with its paper's two best classifiers, on the same genes as `stack` and so on the same splits.
MOPRO = "extends = 'mopro'\ngenes = 'all'\nextractor = []\nbaselines = {}\n"
MOPRO += "classifier = [{ plugin = 'logistic' }, { plugin = 'boosting' }]\n"


class Flags:
    """The command-line flags for each part of the data."""

    def __init__(self, data: Path, work: Path) -> None:
        def flag(name: str, *patterns: str) -> list[str]:
            return [f"--{name}", *(str(path) for pattern in patterns for path in sorted(data.glob(pattern)))]

        others = (f"networks/{name}.tsv.gz" for name in ("string_v12_physical", "reactome_fi", "cpdb"))
        self.inweb = flag("network", "networks/inweb3.tsv.gz")
        self.networks = flag("network", *others)
        self.pancan = flag("scores", "scores/pancan.tsv")
        self.by_type = flag("scores", "scores/by-type/*")
        self.maf = flag("maf", "cohorts/firehose")
        self.reference = flag("reference", "reference")
        self.symbols = flag("symbols", "reference/hgnc_complete_set.txt.gz")
        self.paper = self.inweb + self.pancan
        # The paper joined on exact names, and so lost the gene that its network spells C6orf165.
        scores = (data / "scores/pancan.tsv").read_text().splitlines(keepends=True)
        (work / "pancan.tsv").write_text("".join(line for line in scores if not line.startswith("C6ORF165\t")))
        self.published = [*self.inweb, "--scores", str(work / "pancan.tsv")]
        self.everything = self.paper + self.networks + self.by_type + self.maf + self.reference
        (work / "measured.toml").write_text(MEASURED)
        self.measured = ["--recipe", str(work / "measured.toml")]
        self.cohorts = data / "cohorts/firehose"
        self.prior = self.inweb + self.reference + flag("labels", "labels/census_2020.txt")
        genes = flag("genes", "labels/paper_genes.txt")
        self.census = genes + flag("labels", "labels/census_2020.txt")
        self.later = genes + flag("labels", "labels/census_2015.txt") + flag("later-labels", "labels/census_2023.txt")
        self.own = flag("network", "cpdb-benchmark/network.tsv.gz") + flag("features", "cpdb-benchmark/features.tsv.gz")
        self.folds = flag("labels", "cpdb-benchmark/positives.txt") + flag("negatives", "cpdb-benchmark/negatives.txt")
        self.folds += flag("folds", "cpdb-benchmark/folds.tsv.gz")


@dataclass
class Runner:
    binary: Path
    work: Path

    def __call__(self, name: str, flags: list[str], seed: int) -> Path:
        out = self.work / f"{name}-{seed}"
        if not (out / "manifest.json").exists():
            command = [str(self.binary), "rank", *flags, "--seed", str(seed), "--store", str(self.work / "store")]
            with (self.work / f"{name}-{seed}.log").open("w") as log:
                subprocess.run([*command, "--out", str(out)], check=True, stdout=log, stderr=log)
        return out


def metric(runs: list[Path], name: str, model: str = "stack") -> float:
    """The mean over the runs."""

    def read(run: Path) -> float:
        rows = csv.DictReader((run / "metrics.tsv").read_text().splitlines(), delimiter="\t")
        return {(row["model"], row["metric"]): float(row["mean"]) for row in rows}[model, name]

    return fmean(map(read, runs))


def labelled(run: Path, name: str) -> set[tuple[object, ...]]:
    """What a metric is measured on: every ranked gene for the later drivers, and else each split's held-out genes."""
    if not name.startswith("later_"):
        return set(pd.read_parquet(run / "holdout.parquet")[["split", "gene", "label"]].itertuples(index=False))
    rows = csv.DictReader((run / "ranking.tsv").read_text().splitlines(), delimiter="\t")
    return {(row["gene"], row["known"]) for row in rows}


def compare(ours: list[Path], theirs: list[Path], name: str) -> str:
    """Three cells: both recipes' means, and their difference."""
    for own, other in zip(ours, theirs, strict=True):
        if labelled(own, name) != labelled(other, name):
            raise SystemExit(f"{own} and {other} were not measured on the same genes and labels.")
    stack, mopro = metric(ours, name), metric(theirs, name, "consensus")
    return f"{stack:.3f} | {mopro:.3f} | {stack - mopro:+.3f}"


def gap(runs: list[Path]) -> str:
    """The lead of `stack` over itself without mutations, scores and features."""
    lead, low, high = (metric(runs, f"auprc_gap{end}", "without-data") for end in ("", "_low", "_high"))
    return f"{lead:+.3f} ({low:+.3f} to {high:+.3f})"


def benchmarks(rank: Runner, flags: Flags, seeds: list[int]) -> None:
    (rank.work / "mopro.toml").write_text(MOPRO)
    recipe = ["--recipe", str(rank.work / "mopro.toml")]
    resolved = flags.paper + flags.symbols
    print("| Benchmark | `stack` | MoPro | Difference | What the data added |\n|---|--:|--:|--:|---|")
    for title, name, evidence, baseline, labels in [
        ("The paper's protocol and inputs", "paper", flags.published, flags.published, flags.census),
        ("The paper's protocol, all evidence", "all", flags.everything, resolved, flags.census),
        ("Prospective, all evidence", "later", flags.everything, resolved, flags.later),
        ("CPDB folds, their own inputs", "folds", flags.own, flags.own + flags.pancan, flags.folds),
        ("CPDB folds, all evidence", "folds-all", flags.own + flags.everything, flags.own + resolved, flags.folds),
    ]:
        stack = STACK if labels is flags.later else flags.measured
        ours = [rank(name, stack + evidence + labels, seed) for seed in seeds]
        theirs = [rank(f"{name}-mopro", recipe + baseline + labels, seed) for seed in seeds]
        area = "later_auprc" if labels is flags.later else "auprc"
        added = "" if labels is flags.later else gap(ours)
        print(f"| {title} | {compare(ours, theirs, area)} | {added} |", flush=True)
        if labels is flags.census:
            print(f"| The same, degree-matched | {compare(ours, theirs, 'auprc_degree_matched')} | |", flush=True)


def ablation(rank: Runner, flags: Flags, seeds: list[int]) -> None:
    paper = flags.paper + flags.symbols
    print("| Evidence | AUPRC | Degree-matched | Prospective | Top 100 |\n|---|--:|--:|--:|--:|")
    for title, name, evidence in [
        ("The paper's: InWeb3 and pan-cancer MutSig", "base", paper),
        ("+ three networks", "networks", paper + flags.networks),
        ("+ MutSig by tumour type", "types", paper + flags.by_type),
        ("+ the MAFs", "maf", paper + flags.maf),
        ("+ the MAFs and the reference tables", "reference", paper + flags.maf + flags.reference),
        ("All", "", flags.everything),
    ]:
        now = [rank(name or "all", flags.measured + evidence + flags.census, seed) for seed in seeds]
        later = [rank(f"{name}-later".strip("-"), STACK + evidence + flags.later, seed) for seed in seeds]
        areas = metric(now, "auprc"), metric(now, "auprc_degree_matched"), metric(later, "later_auprc")
        cells = " | ".join(f"{area:.3f}" for area in areas)
        print(f"| {title} | {cells} | {metric(later, 'later_top100_hits'):.0f} |", flush=True)


def top(run: Path, new: bool) -> set[str]:
    """The best 100 genes, or the best 100 new ones."""
    rows = csv.DictReader((run / "ranking.tsv").read_text().splitlines(), delimiter="\t")
    return set([row["gene"] for row in rows if not new or row["known"] == "false"][:100])


def cohorts(rank: Runner, flags: Flags, seeds: list[int]) -> None:
    print("| Cohort | AUPRC | What the data added | Top 100 shared | Top 100 new shared |\n|---|--:|---|--:|--:|")
    for name in ("GBM", "UVM"):
        runs = [rank(name, [*STACK, *flags.prior, "--maf", str(flags.cohorts / f"{name}.maf.gz")], s) for s in seeds]
        pairs = list(combinations(runs, 2))
        shared = [", ".join(str(len(top(a, new) & top(b, new))) for a, b in pairs) for new in (False, True)]
        print(f"| {name} | {metric(runs, 'auprc'):.3f} | {gap(runs)} | {' | '.join(shared)} |", flush=True)

    with gzip.open(flags.cohorts / "UVM.maf.gz", "rt") as maf:
        (rank.work / "bare.maf").write_text("".join(line for line in maf if line.split("\t")[0] not in UVM_DRIVERS))
    runs = [rank("bare", [*flags.measured, *flags.prior, "--maf", str(rank.work / "bare.maf")], seed) for seed in seeds]
    print(f"| UVM without its eight drivers | {metric(runs, 'auprc'):.3f} | {gap(runs)} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path, help="the folder for the runs")
    parser.add_argument("--ablation", action="store_true", help="add one kind of evidence at a time")
    parser.add_argument("--cohorts", action="store_true", help="what one cohort adds, and how far seeds agree on it")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[1] / "target/release/oncoprop")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    measure = ablation if args.ablation else cohorts if args.cohorts else benchmarks
    measure(Runner(args.binary, args.work), Flags(args.data, args.work), args.seeds)


if __name__ == "__main__":
    main()
