"""Real cohorts, altered so that the right answer is known."""

import numpy as np
import pandas as pd

from .evidence import Evidence


def half(maf: pd.DataFrame) -> pd.DataFrame:
    """Every other patient."""
    patients = maf["Tumor_Sample_Barcode"].str[:12]
    return maf[patients.isin(sorted(set(patients))[::2])]


def on_panel(maf: pd.DataFrame, genes: set[str]) -> pd.DataFrame:
    """As a clinical laboratory reports: the panel's genes, and only the calls that alter a protein."""
    unreported = maf["Variant_Classification"].str.contains("Silent|UTR|Flank|Intron|RNA|IGR")
    return maf[maf["Hugo_Symbol"].isin(genes) & ~unreported]


def grown(maf: pd.DataFrame, patients: int, seed: int) -> pd.DataFrame:
    """So many unrelated patients with the cohort's load. The hotspots stay, and every other call moves."""
    random, load = np.random.default_rng(seed), len(maf) // maf["Tumor_Sample_Barcode"].nunique()
    is_hotspot = maf.groupby("Start_Position")["Hugo_Symbol"].transform("size").to_numpy() > 2
    rows = random.integers(len(maf), size=patients * load)
    shifts = np.where(is_hotspot[rows], 0, random.integers(100_000, size=len(rows)))
    return maf.iloc[rows].assign(
        Start_Position=maf["Start_Position"].astype(int).to_numpy()[rows] + shifts,
        Tumor_Sample_Barcode=[f"S{row // load}" for row in range(len(rows))],
    )


def twins(maf: pd.DataFrame, genes: set[str], evidence: Evidence, seed: int) -> dict[str, str]:
    """For each of `genes`, an unlisted gene of its own with a like length and number of silent mutations."""
    random, all_genes = np.random.default_rng(seed), evidence.proteins.index
    silent = maf["Hugo_Symbol"][maf["Variant_Classification"] == "Silent"].value_counts()
    lengths = evidence.proteins["sequence"].str.len().to_numpy()
    traits = np.stack([5 * np.log(lengths), np.sqrt(silent.reindex(all_genes, fill_value=0).to_numpy())])
    is_free, chosen = ~all_genes.isin(evidence.listed | genes), {}
    for gene in np.flatnonzero(all_genes.isin(genes)).tolist():
        distances = np.abs(traits - traits[:, [gene]]).sum(axis=0) + 0.3 * random.random(len(all_genes))
        twin = int(np.where(is_free, distances, np.inf).argmin())
        is_free[twin], chosen[all_genes[gene]] = False, all_genes[twin]
    return chosen


def as_passengers(maf: pd.DataFrame, genes: set[str], evidence: Evidence, seed: int) -> pd.DataFrame:
    """Each of `genes` has a copy of its twin's mutations in place of its own."""
    owners = {twin: gene for gene, twin in twins(maf, genes, evidence, seed).items()}
    copies = maf.assign(Hugo_Symbol=maf["Hugo_Symbol"].map(owners)).dropna(subset="Hugo_Symbol")
    return pd.concat([maf[~maf["Hugo_Symbol"].isin(genes)], copies])


def with_new_drivers(
    maf: pd.DataFrame, drivers: set[str], evidence: Evidence, seed: int
) -> tuple[pd.DataFrame, set[str]]:
    """Each driver has swapped its mutations with its twin. Also gives the twins."""
    pairs = twins(maf, drivers, evidence, seed)
    swaps = pairs | {twin: gene for gene, twin in pairs.items()}
    return maf.assign(Hugo_Symbol=maf["Hugo_Symbol"].map(swaps).fillna(maf["Hugo_Symbol"])), set(pairs.values())
