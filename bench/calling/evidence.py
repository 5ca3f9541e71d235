"""The lists that calls are judged by, and the cohorts that they are made on."""

from pathlib import Path

import pandas as pd

# The cohorts whose tumour type has 15 drivers or more outside TCGA, with IntOGen's codes for that type.
TYPES = {
    "BLCA": ["BLCA"],
    "BRCA": ["BRCA"],
    "CESC": ["CESC"],
    "CHOL": ["CHOL"],
    "DLBC": ["DLBCLNOS"],
    "ESCA": ["ESCA"],
    "GBM": ["GBM"],
    "HNSC": ["HNSC"],
    "KIRC": ["CCRCC", "RCC"],
    "LAML": ["AML"],
    "LIHC": ["HCC"],
    "MESO": ["PLMESO"],
    "OV": ["OVT"],
    "PAAD": ["PAAD"],
    "PRAD": ["PRAD"],
    "THCA": ["WDTC"],
}
# The model's constants were chosen on these alone.
DEVELOPMENT = list(TYPES)[:8]


class Evidence:
    """Every gene in it has today's symbol."""

    def __init__(self, data: Path) -> None:
        self.data = data
        columns = ["alias_symbol", "prev_symbol", "symbol"]
        hgnc = pd.read_csv(data / "reference/hgnc_complete_set.txt.gz", sep="\t", usecols=columns, na_filter=False)
        # The later columns are the surer ones, and overwrite the earlier.
        names = pd.concat([hgnc.assign(old=hgnc[column].str.split("|")).explode("old") for column in columns])
        self._today = dict(zip(names["old"], names["symbol"], strict=True))
        self._intogen = self._table("labels/intogen_2023.tsv.gz", "SYMBOL")
        self.proteins = self._table("reference/proteins.tsv.gz", "gene").drop_duplicates("gene").set_index("gene")
        lists = [(data / "labels" / name).read_text().split() for name in ["census_2023.txt", "ncg7.txt"]]
        self.listed = self.today([gene for genes in lists for gene in genes])

    def today(self, genes: list[str]) -> set[str]:
        return {self._today.get(gene, gene) for gene in genes}

    def _table(self, path: str, genes: str) -> pd.DataFrame:
        table = pd.read_csv(self.data / path, sep="\t", dtype=str, na_filter=False)
        table[genes] = table[genes].map(self._today).fillna(table[genes])
        return table

    def maf(self, name: str) -> pd.DataFrame:
        return self._table(f"cohorts/{name}.maf.gz", "Hugo_Symbol")

    def confirmed(self, cohort: str) -> set[str]:
        """The drivers of this tumour type in patients outside TCGA, which PCAWG shares some with."""
        rows = self._intogen[self._intogen["CANCER_TYPE"].isin(TYPES[cohort])]
        return set(rows["SYMBOL"][~rows["COHORT"].str.startswith(("TCGA", "PCAWG"))])

    def own(self, cohort: str) -> set[str]:
        """The drivers that IntOGen finds in this cohort itself."""
        return set(self._intogen["SYMBOL"][self._intogen["COHORT"] == f"TCGA_WXS_{TYPES[cohort][0]}"])

    def published(self) -> dict[str, dict[str, set[str]]]:
        """Other tools' calls, by tool and cohort."""
        calls = self._table("expected/published_calls.tsv.gz", "gene").groupby("tool")
        tools = {str(tool): {name: set(own["gene"][own["cohort"] == name]) for name in TYPES} for tool, own in calls}
        return {**tools, "IntOGen": {name: self.own(name) for name in TYPES}}

    def all_drivers(self) -> list[str]:
        """IntOGen's, once for each cohort that they are found in."""
        return list(self._intogen["SYMBOL"])
