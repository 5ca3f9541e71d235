#!/usr/bin/env python3
"""Runs a recipe with `top = 50` on whole cohorts, and counts known cancer genes among each top 50 outside the labels.

bench/ensemble.py DATA [--recipe ensemble] [COHORT...]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from harness import jobs
from harness import markdown as md

INTOGEN = "intogen_2023.tsv.gz"
# The MAF, the labels, and the tumour type that filters them.
COHORTS = {
    "BRCA": ("gdc/BRCA", "census_2020_breast.txt", []),
    "OV": ("firehose/OV", "census_2020_ovarian.txt", []),
    "GBM": ("gdc/GBM", INTOGEN, ["--tumour-type", "GBM"]),
    "PAAD": ("firehose/PAAD", INTOGEN, ["--tumour-type", "PAAD"]),
    "CHOL": ("firehose/CHOL", INTOGEN, ["--tumour-type", "CHOL"]),
}
# The recipe's settings are chosen on these alone.
TYPES = {"BLCA": "BLCA", "CESC": "CESC", "ESCA": "ESCA", "HNSC": "HNSC", "KIRC": "CCRCC", "KIRP": "PRCC"}
TYPES |= {"LGG": "LGGNOS", "PRAD": "PRAD", "THCA": "WDTC", "UCS": "UCS"}
DEVELOPMENT = {name: (f"firehose/{name}", INTOGEN, ["--tumour-type", kind]) for name, kind in TYPES.items()}
NOT_METHODS = ["degree-ranking", "mutation-count-ranking"]


def cells(data: Path, recipe: str, cohort: str, folder: Path) -> list[str]:
    maf, labels, tumour_type = (COHORTS | DEVELOPMENT)[cohort]
    options: jobs.Options = {
        **jobs.cohort(data, maf),
        "recipe": recipe,
        "gene_sets": data / "gene-sets/reactome.gmt",
        "labels": data / "labels" / labels,
        "later_labels": [data / "labels/census_2020.txt", data / "labels/ncg7.txt"],
    }
    job = jobs.Job("rank", options)
    timing, run = job.run(folder, *tumour_type).checked(), job.out(folder)
    rows = pd.read_csv(run / "metrics.tsv", sep="\t")
    own, metrics = rows["model"][0], rows.pivot(index="model", columns="metric", values="mean")
    census, lenient = metrics["later_top50_hits"].dropna(), metrics["later_top50_hits:any"]
    methods = census.filter(regex="-ranking$").drop(NOT_METHODS)
    best = str(methods.idxmax()).removesuffix("-ranking")
    return [
        f"{census[own]:.0f}",
        f"{methods.max():.1f} ({best})",
        f"{census['degree-ranking']:.1f}",
        f"{census['without-data']:.0f}",
        f"{lenient[own]:.0f}",
        f"{lenient['mutation-count-ranking']:.1f}",
        *(f"{metrics[name][own]:.2f}" for name in ["sensitivity", "specificity"]),
        f"{timing.seconds:.0f}",
        md.mib(timing),
    ]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", type=Path)
    cli.add_argument("cohorts", nargs="*", help=f"{', '.join(COHORTS)} by default; or of {', '.join(DEVELOPMENT)}")
    cli.add_argument("--recipe", default="ensemble")
    args = cli.parse_args()
    md.header(
        *("Cohort", "Census", "Best method", "Degree", "Without the MAF", "Lenient", "Mutation count"),
        *("Sensitivity", "Specificity", "s", "MiB"),
    )
    for cohort in args.cohorts or COHORTS:
        with tempfile.TemporaryDirectory() as scratch:
            md.row(cohort, *cells(args.data, args.recipe, cohort, Path(scratch)))


if __name__ == "__main__":
    main()
