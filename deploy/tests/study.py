"""A small simulated study, and the command line that ranks it."""

import random

from processes import run

GENES = 1500
# It has units in every stage: `fln` uses labels, and `logistic` has a grid. Boosting makes a shard last to be killed.
RECIPE = """
extends = "mopro"
features = ["embedding", "fln"]
extractor = [{ name = "fln" }]
classifier = [{ plugin = "logistic" }, { plugin = "boosting", grid = [{ rounds = [1500] }] }]
baselines = { features = ["degree"] }
"""


class Study:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        draw = random.Random(0)
        genes = [f"G{number}" for number in range(GENES)]
        drivers = genes[:80]
        links = [draw.sample(among, 2) for among in [genes] * 5 * GENES + [drivers] * 100]
        scores = {gene: draw.random() ** (4 if gene in drivers else 1) for gene in genes}
        mutations = [f"{gene}\tmissense\tP{it}\t{it % 3}" for it in range(90) for gene in draw.sample(genes, 30)]
        (folder / "reference").mkdir()
        files = {
            "network.tsv": [f"{a}\t{b}" for a, b in links],
            "functional.tsv": [f"{a}\t{b}\t{draw.uniform(0.1, 1):.3f}" for a, b in links[::2]],
            "scores.tsv": ["gene\tp", *(f"{gene}\t{p:.6g}" for gene, p in scores.items())],
            "labels.txt": drivers,
            "recipe.toml": [RECIPE],
            "cohort.maf": ["gene\teffect\tsample\tarm", *mutations],
            "reference/proteins.tsv": ["gene\tsequence", *(f"{gene}\t{'MKRW' * 100}" for gene in genes)],
        }
        for name, lines in files.items():
            (folder / name).write_text("\n".join(lines) + "\n")
        self.arguments = [
            *["rank", "--recipe=recipe.toml", "--network=network.tsv", "--functional-network=functional.tsv"],
            *["--scores=scores.tsv", "--labels=labels.txt"],
        ]

    def oncoprop(self, *arguments, **options):
        return run(self.program, *arguments, cwd=self.folder, timeout=120, **options)

    def ranking(self, *arguments, **options):
        """Runs a command that writes a run's folder."""
        self.oncoprop(*arguments, "--out=run", **options)
        text = (self.folder / "run/ranking.tsv").read_text()
        assert len(text.splitlines()) == 1 + GENES
        return text
