"""Prints the drivers of several runs as one table. Each run's folder is named for its cohort."""

import csv
import sys
from pathlib import Path

COLUMNS = ["cohort", "gene", "rank", "patients", "frequency", "q", "known", "role", "hotspot"]


def main() -> None:
    table = csv.DictWriter(sys.stdout, COLUMNS, extrasaction="ignore", delimiter="\t", lineterminator="\n")
    table.writeheader()
    for run in map(Path, sys.argv[1:]):
        with open(run / "drivers.tsv", encoding="utf-8", newline="") as drivers:
            table.writerows({**row, "cohort": run.name} for row in csv.DictReader(drivers, delimiter="\t"))


if __name__ == "__main__":
    main()
