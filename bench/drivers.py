#!/usr/bin/env python3
"""Measures the `drivers` recipe: its calls on real cohorts, its error rate on simulated ones, and its speed.

bench/drivers.py DATA [--development] [--simulations 200] [SECTION ...]

The sections are benchmark, others, artefacts, panels, simulated, speed and checks.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from calling import altered, simulation
from calling.evidence import DEVELOPMENT, TYPES, Evidence
from harness import markdown as md
from harness.process import PROGRAM, Timing, measure, median

SEED = 1
DIRTY = ["firehose/COAD", "firehose/PAAD", "firehose/STAD", "pancanatlas/LAML", "other/paad_utsw_2015"]
TIMED = ["pancanatlas/UVM", "other/brca_sanger", "pancanatlas/LGG", "pancanatlas/HNSC", "firehose/LUAD", "gdc/BRCA"]

COHORT_CHECKS = "rows,names,marked,transcripts,patients,inherited,artefacts,panel,silent,hypermutated,noisy,size"


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch, self.evidence = data, scratch, Evidence(data)

    def file(self, maf: pd.DataFrame | str) -> Path:
        if isinstance(maf, str):
            return self.data / "cohorts" / f"{maf}.maf.gz"
        maf.to_csv(self.scratch / "cohort.maf", sep="\t", index=False)
        return self.scratch / "cohort.maf"

    def rank(self, maf: Path, *flags: object) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            timing = measure(PROGRAM, "rank", "--maf", maf, "--out", f"{folder}/run", *flags).checked()
            (self.scratch / "ranking.parquet").write_bytes(Path(folder, "run/ranking.parquet").read_bytes())
        return timing

    def ranking(self, maf: pd.DataFrame | str, *flags: object) -> pd.DataFrame:
        self.rank(self.file(maf), *flags)
        return pd.read_parquet(self.scratch / "ranking.parquet")

    def calls(self, maf: pd.DataFrame | str, *flags: object) -> list[str]:
        return list(self.ranking(maf, *flags).query("called")["gene"])

    def burden(self, maf: pd.DataFrame) -> list[str]:
        out, reference = self.scratch / "burden.tsv", self.data / "reference"
        measure(PROGRAM, "extract", "burden", "--maf", self.file(maf), "--reference", reference, "--out", out).checked()
        return list(pd.read_csv(out, sep="\t").query("called")["gene"])


def benchmark(bench: Bench, cohorts: list[str]) -> None:
    md.heading("Calls on real cohorts", "The known drivers are the census of 2015.")
    md.header(
        "Cohort",
        "Calls",
        "Confirmed",
        "Unlisted",
        "Confirmed from half",
        "Null",
        "Null beside the drivers",
        "Novel",
        "Novel by `burden`",
    )
    evidence, labels, rows = bench.evidence, ["--labels", bench.data / "labels/census_2015.txt"], []
    for cohort in cohorts:
        maf, confirmed = evidence.maf(f"pancanatlas/{cohort}"), evidence.confirmed(cohort)
        calls = set(bench.calls(f"pancanatlas/{cohort}", *labels))
        moved, twins = altered.with_new_drivers(maf, evidence.own(cohort), evidence, SEED)
        found = [
            calls,
            calls & confirmed,
            calls - evidence.listed,
            confirmed.intersection(bench.calls(altered.half(maf), *labels)),
            *(
                genes.intersection(bench.calls(altered.as_passengers(maf, genes, evidence, SEED), *labels))
                for genes in [evidence.listed, evidence.listed - calls]
            ),
            twins.intersection(bench.calls(moved, *labels)),
            twins.intersection(bench.burden(moved)),
        ]
        rows.append([len(genes) for genes in found])
        md.row(cohort, *map(str, rows[-1]))
    md.row("All", *map(str, np.sum(rows, axis=0)))


def others(evidence: Evidence) -> None:
    md.heading("Other tools' published calls")
    md.header("Tool", "Calls", "Confirmed", "Unlisted")
    for tool, cohorts in evidence.published().items():
        found = [(calls, calls & evidence.confirmed(name), calls - evidence.listed) for name, calls in cohorts.items()]
        md.row(tool, *(str(sum(map(len, column))) for column in zip(*found, strict=True)))


def artefacts(bench: Bench) -> None:
    md.heading("Cohorts with artefacts")
    md.header("Cohort", "The first ten", "Calls", "Unlisted", texts=2)
    for cohort in DIRTY:
        calls = bench.calls(cohort)
        md.row(cohort, " ".join(calls[:10]), str(len(calls)), str(len(set(calls) - bench.evidence.listed)))


def panels(bench: Bench, cohorts: list[str]) -> None:
    md.heading("Exomes cut down to a panel", "IMPACT410, without silent calls. The null panel is inferred.")
    md.header(
        "Cohort", "Exome's calls on the panel", "Given: of those", "Others", "Inferred: of those", "Others", "Null"
    )
    panel, labels, rows = bench.data / "panels/IMPACT410.txt", ["--labels", bench.data / "labels/census_2015.txt"], []
    genes = bench.evidence.today(panel.read_text().split())
    for cohort in cohorts:
        whole = bench.evidence.maf(f"pancanatlas/{cohort}")
        maf = altered.on_panel(whole, genes)
        null = bench.calls(altered.on_panel(altered.as_passengers(whole, genes, bench.evidence, SEED), genes), *labels)
        exome = genes.intersection(bench.calls(f"pancanatlas/{cohort}", *labels))
        given, inferred = set(bench.calls(maf, *labels, "--panel", panel)), set(bench.calls(maf, *labels))
        found = [exome, given & exome, given - exome, inferred & exome, inferred - exome, set(null)]
        rows.append([len(own) for own in found])
        md.row(cohort, *map(str, rows[-1]))
    md.row("All", *map(str, np.sum(rows, axis=0)))


def simulated(bench: Bench, count: int) -> None:
    md.heading(
        "Simulated cohorts", "The false discovery rate is the mean, over the cohorts, of the share of false calls."
    )
    rows = []
    for seed in range(count):
        maf, drivers = simulation.cohort(bench.evidence, seed)
        ranking, patients = bench.ranking(maf), maf["Tumor_Sample_Barcode"].nunique()
        for column, fdr in [("q", 0.1), ("q", 0.05), ("q", 0.01), ("q_without_prior", 0.1)]:
            calls = set(ranking["gene"][ranking[column] <= fdr])
            false, found = len(calls - drivers), len(calls & drivers)
            rows.append((f"{column} ≤ {fdr}", patients, false / max(len(calls), 1), found, len(drivers)))
    table = pd.DataFrame(rows, columns=["rule", "patients", "false", "found", "drivers"])
    default = table[table["rule"] == table["rule"][0]]
    groups = {
        **{str(rule): own for rule, own in table.groupby("rule", sort=False)},
        "Under 100 patients": default.query("patients < 100"),
        "100 to 499 patients": default.query("100 <= patients < 500"),
        "500 patients or more": default.query("patients >= 500"),
        "No drivers": default.query("drivers == 0"),
    }
    md.header("Calls", "Cohorts", "False discovery rate", "Drivers found", "Drivers planted")
    for name, own in groups.items():
        md.row(name, str(len(own)), f"{own['false'].mean():.3f}", str(own["found"].sum()), str(own["drivers"].sum()))


def speed(bench: Bench) -> None:
    md.heading("Speed", "The median of five whole runs, with the report.")
    md.header("Cohort", "Patients", "Rows", "s", "CPU s", "MiB")
    largest = max((simulation.cohort(bench.evidence, seed)[0] for seed in range(30)), key=len)
    cohorts: dict[str, pd.DataFrame | str] = {**{name: name for name in TIMED}, "simulated": largest}
    for name, maf in cohorts.items():
        rows, file = bench.evidence.maf(maf) if isinstance(maf, str) else maf, bench.file(maf)
        timing = median(partial(bench.rank, file), 5)
        sizes = rows["Tumor_Sample_Barcode"].str[:12].nunique(), len(rows)
        md.row(
            name, *(f"{size:,}" for size in sizes), md.seconds(timing), md.number(timing.cpu_seconds), md.mib(timing)
        )


def checks(bench: Bench) -> None:
    md.heading("The cost of the checks", "The median of five runs, with every check of the cohort and with none.")
    md.header("Command", "Patients", "Rows", "Without, s", "With, s", "MiB")
    hnsc, thca = bench.evidence.maf("pancanatlas/HNSC"), bench.evidence.maf("pancanatlas/THCA")
    grown = [("check", altered.grown(thca, patients, SEED)) for patients in [5_000, 50_000]]
    for command, maf in [("rank", hnsc), *grown]:
        out = ["--out", bench.scratch / "run"] if command == "rank" else []
        run = partial(measure, PROGRAM, command, "--maf", bench.file(maf), *out)
        off, on = (median(partial(run, *flags), 5).checked() for flags in [["--skip-check", COHORT_CHECKS], []])
        sizes = maf["Tumor_Sample_Barcode"].nunique(), len(maf)
        md.row(f"`{command}`", *(f"{size:,}" for size in sizes), md.seconds(off), md.seconds(on), md.mib(on))


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", type=Path)
    cli.add_argument("sections", nargs="*", help="all by default")
    cli.add_argument("--development", action="store_true", help="only the eight cohorts that a model may be tuned on")
    cli.add_argument("--simulations", type=int, default=200)
    args = cli.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench, cohorts = Bench(args.data, Path(scratch)), DEVELOPMENT if args.development else list(TYPES)
        sections = {
            "benchmark": lambda: benchmark(bench, cohorts),
            "others": lambda: others(bench.evidence),
            "artefacts": lambda: artefacts(bench),
            "panels": lambda: panels(bench, cohorts),
            "simulated": lambda: simulated(bench, args.simulations),
            "speed": lambda: speed(bench),
            "checks": lambda: checks(bench),
        }
        for name in args.sections or sections:
            sections[name]()


if __name__ == "__main__":
    main()
