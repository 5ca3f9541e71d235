#!/usr/bin/env python3
"""Ranks BRCA with research-only inputs, then with open ones in their place, one at a time and all together.

    bench/open_data.py DATA [--recipe NAME] [--seeds 3] [--only WORD...]

The rows learn from different labels, so all are judged on the same genes: those that are in neither label list.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from harness import markdown as md
from harness.process import PROGRAM, measure
from sklearn.metrics import average_precision_score

TOP = 100


@dataclass(frozen=True)
class Inputs:
    network: Path
    functional_network: Path
    labels: Path
    covariates: Path | None


def choices(data: Path, scratch: Path) -> dict[str, Inputs]:
    """The open inputs are derived as `oncoprop data pull` derives them."""
    links = pd.read_csv(data / "networks/string_v12_physical.tsv.gz", sep="\t")
    string = {cut: scratch / f"string_{cut}.tsv" for cut in (150, 400, 700)}
    for cut, path in string.items():
        links[(links["Score"] * 1000).round() >= cut].to_csv(path, sep="\t", index=False)
    drivers, intogen = pd.read_csv(data / "labels/intogen_2023.tsv.gz", sep="\t"), scratch / "intogen.txt"
    intogen.write_text("\n".join(drivers["SYMBOL"][drivers["CANCER_TYPE"] == "BRCA"].unique()))
    # Each coding base has three substitutions, so their types tell the share of C and G.
    counts = pd.read_csv(data / "reference/site_counts_hg38.tsv.gz", sep="\t", index_col="gene")
    coding, gc = counts.filter(regex="(silent|sense)$"), scratch / "gc.tsv.gz"
    (coding.filter(regex="^CG").sum(axis=1) / coding.sum(axis=1)).rename("local_GC_content").to_csv(gc, sep="\t")

    closed = Inputs(
        data / "networks/inweb3.tsv.gz",
        data / "networks/humannet.tsv.gz",
        data / "labels/census_2020_breast.txt",
        data / "reference/gene_covariates.tsv.gz",
    )
    opened = Inputs(string[400], string[400], intogen, None)
    return {
        "Research-only": closed,
        "STRING for both networks": replace(closed, network=string[400], functional_network=string[400]),
        "IntOGen's labels": replace(closed, labels=intogen),
        "No covariates": replace(closed, covariates=None),
        "All three open": opened,
        "Open, with GC content": replace(opened, covariates=gc),
        "Open, STRING from 150": replace(opened, network=string[150], functional_network=string[150]),
        "Open, STRING from 700": replace(opened, network=string[700], functional_network=string[700]),
    }


def rank(data: Path, inputs: Inputs, flags: list[str], scratch: Path) -> tuple[pd.Index, int]:
    """The genes, best first, and how many of them the burden test calls."""
    (reference := scratch / "reference").mkdir()
    tables = {table.name: table for table in (data / "reference").iterdir()} | {
        "gene_covariates.tsv.gz": inputs.covariates
    }
    for name, table in tables.items():
        if table:
            (reference / name).symlink_to(table.resolve())
    command = [
        *(PROGRAM, "rank", "--recipe", "stack", "--maf", data / "cohorts/gdc/BRCA.maf.gz", "--reference", reference),
        *("--network", inputs.network, "--functional-network", inputs.functional_network),
        *("--labels", inputs.labels, "--out", scratch / "run", *flags),
    ]
    measure(*command).checked()
    called = (pd.read_csv(scratch / "run/methods/burden.tsv", sep="\t")["q"] < 0.1).sum()
    return pd.Index(pd.read_parquet(scratch / "run/ranking.parquet")["gene"]), int(called)


def current_symbols(data: Path) -> dict[str, str]:
    hgnc = pd.read_csv(data / "reference/hgnc_complete_set.txt.gz", sep="\t", usecols=["symbol", "prev_symbol"])
    earlier = hgnc.assign(name=hgnc["prev_symbol"].str.split("|")).explode("name").dropna()
    return dict(zip(earlier["name"], earlier["symbol"], strict=True)) | {symbol: symbol for symbol in hgnc["symbol"]}


def spread(values: "pd.Series[float]", digits: int) -> str:
    return f"{values.mean():.{digits}f}" + (f" ± {values.std():.{digits}f}" if len(values) > 1 else "")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", type=Path)
    cli.add_argument("--recipe", help="the program's default, unless given")
    cli.add_argument("--seeds", type=int, default=3)
    cli.add_argument("--only", nargs="+", default=[""], help="the rows whose names have any of these words")
    args = cli.parse_args()
    symbols = current_symbols(args.data)

    def genes(path: Path) -> set[str]:
        return {symbols.get(name, name) for name in path.read_text().split()}

    census, ncg = (genes(args.data / "labels" / name) for name in ("census_2020.txt", "ncg7.txt"))
    md.header("Inputs", "Labels", "Census AUPRC", f"Census in top {TOP}", f"NCG in top {TOP}", "Burden calls")
    with tempfile.TemporaryDirectory() as derived:
        rows = choices(args.data, Path(derived))
        labelled = set().union(*(genes(inputs.labels) for inputs in rows.values()))
        # Every row ranks the genes that have site counts, whatever its networks.
        counted = pd.read_csv(args.data / "reference/site_counts_hg38.tsv.gz", sep="\t")["gene"]
        judged = {symbols[name] for name in counted if name in symbols} - labelled
        for name, inputs in rows.items():
            if not any(word in name for word in args.only):
                continue
            results = []
            for seed in range(args.seeds):
                flags = [f"--seed={seed}", *([f"--recipe={args.recipe}"] if args.recipe else [])]
                with tempfile.TemporaryDirectory() as scratch:
                    ranking, called = rank(args.data, inputs, flags, Path(scratch))
                rest = ranking[ranking.isin(judged)]
                area = average_precision_score(rest.isin(census), range(len(rest), 0, -1))
                results.append([area, rest[:TOP].isin(census).sum(), rest[:TOP].isin(ncg).sum()])
            cells = [
                spread(values, digits)
                for (_, values), digits in zip(pd.DataFrame(results).items(), [3, 0, 0], strict=True)
            ]
            md.row(name, str(len(genes(inputs.labels))), *cells, str(called))
    md.paragraph(f"Of the {len(rest)} genes judged, {rest.isin(census).sum()} are in the census.")


if __name__ == "__main__":
    main()
