"""Cohorts with planted drivers, on the real genes, whose rates vary in ways that the test is not told of."""

import numpy as np
import pandas as pd

from .evidence import Evidence

EFFECTS = np.array(
    ["Silent", "Missense_Mutation", "Nonsense_Mutation", "Splice_Site", "Frame_Shift_Del", "In_Frame_Del"]
)
PASSENGER_SHARES = np.array([0.25, 0.64, 0.045, 0.02, 0.039, 0.006])
# A suppressor's mutations, and those of an oncogene, four in five of which are at one of its two hotspots.
DRIVER_SHARES = np.array([[0, 0.3, 0.28, 0.12, 0.28, 0.02], [0, 0.97, 0, 0, 0, 0.03]])
# Each tumour is of one of so many subtypes, which differ in the rates of the genes.
SUBTYPES = 3


def cohort(evidence: Evidence, seed: int) -> tuple[pd.DataFrame, set[str]]:
    """A MAF of 20 to 2,000 patients, and its drivers.

    A tenth of the cohorts have no drivers, a quarter no silent calls, and a third artefacts that recur.
    """
    random = np.random.default_rng(seed)
    genes, lengths = evidence.proteins.index, evidence.proteins["sequence"].str.len().to_numpy()
    patients = round(20 * 100 ** random.random())
    passengers = _passengers(lengths, patients, random)

    # Anything from none to all of the drivers are famous ones.
    count = 0 if seed % 10 == 0 else int(random.integers(5, 60))
    famous = genes.get_indexer(pd.Index(random.choice(evidence.all_drivers(), round(count * random.random()))))
    drivers = np.unique([*famous[famous >= 0], *random.choice(len(genes), count - len(famous))]).astype(int)
    planted = [_driver(gene, int(lengths[gene]), patients, random) for gene in drivers.tolist()]
    rows: pd.DataFrame = pd.concat([passengers, *planted])
    if seed % 3 == 2:
        rows = pd.concat([rows, _artefacts(lengths, patients, random)])
    if seed % 4 == 1:
        rows = rows[rows["effect"] > 0]

    gene, residue = rows["gene"].to_numpy(), rows["residue"].to_numpy()
    base = rows.reindex(columns=["base"])["base"].to_numpy()
    base = np.where(np.isnan(base), random.integers(0, 3, len(rows)), base).astype(int)
    reads = random.binomial(60, random.uniform(0.05, 0.5, len(rows))) + 3
    maf = {
        "Hugo_Symbol": genes[gene],
        "Chromosome": gene % 22 + 1,
        "Start_Position": gene // 22 * 200_000 + 3 * residue + base,
        "Variant_Classification": EFFECTS[rows["effect"]],
        "Reference_Allele": np.array(["C", "G", "A"])[base],
        "Tumor_Seq_Allele2": np.where(rows["effect"] > 3, "-", "T"),
        "Tumor_Sample_Barcode": [f"P{patient}" for patient in rows["patient"]],
        "Protein_position": residue,
        "t_alt_count": reads,
        "t_ref_count": 63 - reads,
    }
    return pd.DataFrame(maf), set(genes[drivers])


def _passengers(lengths: np.ndarray, patients: int, random: np.random.Generator) -> pd.DataFrame:
    def spread(sd: float) -> np.ndarray:
        return random.lognormal(0, sd, len(lengths))

    # Rates vary between genes with heavy tails, between effects within a gene, and between subtypes.
    rates = lengths * spread(random.uniform(0.2, 0.6)) * np.where(random.random(len(lengths)) < 0.005, 4, 1)
    by_effect = np.stack([spread(0.15 if effect < 4 else 0.7) for effect in range(len(EFFECTS))], axis=1)
    loads = random.lognormal(random.uniform(2.7, 5), random.uniform(0.4, 1), patients)
    loads *= np.where(random.random(patients) < 0.02, 20, 1)
    parts = []
    for members in np.array_split(np.arange(patients), SUBTYPES):
        chances = ((rates * spread(0.3))[:, None] * by_effect * PASSENGER_SHARES).ravel()
        patient = np.repeat(members, random.poisson(loads[members]))
        gene, effect = np.divmod(random.choice(len(chances), len(patient), p=chances / chances.sum()), len(EFFECTS))
        # One residue in twenty has a third of the mutations, as CpGs do.
        residue = random.integers(0, lengths[gene])
        residue -= residue % 20 * (random.random(len(gene)) < 0.3)
        parts.append(pd.DataFrame({"gene": gene, "patient": patient, "effect": effect, "residue": residue + 1}))
    return pd.concat(parts)


def _artefacts(lengths: np.ndarray, patients: int, random: np.random.Generator) -> pd.DataFrame:
    """Up to 300 wrong calls, each made in up to a tenth of the patients."""
    gene = random.choice(len(lengths), random.integers(20, 300), p=lengths / lengths.sum())
    effect = random.choice(len(EFFECTS), len(gene), p=[0.25, 0.45, 0.02, 0.05, 0.13, 0.1])
    sites = pd.DataFrame({"gene": gene, "effect": effect, "residue": random.integers(0, lengths[gene]) + 1, "base": 0})
    rows = sites.loc[sites.index.repeat(1 + random.binomial(patients, 0.1 * random.random(len(gene)) ** 4))]
    return rows.assign(patient=random.integers(0, patients, len(rows)))


def _driver(gene: int, length: int, patients: int, random: np.random.Generator) -> pd.DataFrame:
    frequency, is_oncogene = 0.01 * 40 ** random.random() ** 2, random.random() < 0.4
    patient = np.flatnonzero(random.random(patients) < frequency)
    residue, hotspots = random.integers(1, length + 1, len(patient)), random.integers(1, length + 1, 2)
    if is_oncogene:
        residue = np.where(random.random(len(patient)) < 0.8, random.choice(hotspots, len(patient)), residue)
    effect = random.choice(len(EFFECTS), len(patient), p=DRIVER_SHARES[int(is_oncogene)])
    return pd.DataFrame({"gene": gene, "patient": patient, "effect": effect, "residue": residue})
