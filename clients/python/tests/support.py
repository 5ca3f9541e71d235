"""A small simulated study, the command line as the reference, and servers that a test can stop."""

import os
import random
import re
import signal
import subprocess
import threading
from functools import cached_property

import pyarrow.parquet

PROGRAM = os.environ.get("ONCOPROP_BIN", "oncoprop")
QUICK = "extends = 'mopro'\nextractor = []\nclassifier = [{ plugin = 'logistic' }]\n"
# Far longer than any test, so that it is still running when the test stops it.
ENDLESS = QUICK.replace("logistic", "forest") + "[protocol]\nkind = 'positive-unlabeled'\npredictions = 1000\n"


def cli(*arguments, **inputs):
    flags = [part for name, value in inputs.items() for part in (f"--{name.replace('_', '-')}", value)]
    ended = subprocess.run([PROGRAM, *map(str, [*arguments, *flags])], capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


class Study:
    """600 genes. The first 40 are drivers, with low P-values and many links among them; 30 of those are known."""

    def __init__(self, folder):
        chance = random.Random(1)
        self.folder = folder
        self.genes = [f"G{number}" for number in range(600)]
        self.drivers, self.known = self.genes[:40], self.genes[:30]
        pairs = [chance.sample(self.genes, 2) for _ in range(2400)] + [
            chance.sample(self.drivers, 2) for _ in range(150)
        ]
        self.edges = sorted({tuple(sorted(pair)) for pair in pairs})
        self.p = {gene: round(chance.random() ** (6 if gene in self.drivers else 1), 9) for gene in self.genes}
        self.mutations = [("Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode", "Chromosome")] + [
            (gene, "Missense_Mutation", f"S{patient}", "X" if gene == "G1" else 1)
            for patient in range(20)
            for gene in self.genes[: patient + 1]
        ]
        self.paths = {
            "network": write(folder / "network.tsv", [("gene_a", "gene_b"), *self.edges]),
            "scores": write(folder / "scores.tsv", [("gene", "p"), *self.p.items()]),
            "labels": write(folder / "labels.txt", zip(self.known)),
            "recipe": write(folder / "quick.toml", [[QUICK]]),
        }

    @cached_property
    def cli_run(self):
        cli("rank", out=self.folder / "run", **self.paths)
        return self.folder / "run"

    @cached_property
    def ranking(self):
        return pyarrow.parquet.read_table(self.cli_run / "ranking.parquet")


class Cohort:
    """80 patients, with passengers in 400 made-up genes. LOST is truncated in 20, and HOT hit in 24, 16 at A50."""

    def __init__(self, folder):
        chance = random.Random(2)
        genes = [f"MADE{number}" for number in range(398)] + ["LOST", "HOT"]
        proteins = {gene: "M" + "".join(chance.choices("ARNDCQEGHILKMFPSTWYV", k=399)) for gene in genes}
        effects = ["Missense_Mutation"] * 14 + ["Silent"] * 5 + ["Nonsense_Mutation"]
        rows = [("Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode", "HGVSp_Short")]
        for patient in range(80):
            own = [(chance.choice(genes[:-2]), chance.choice(effects), chance.randint(2, 400)) for _ in range(12)]
            own += [("LOST", "Nonsense_Mutation", 10 + 9 * patient)] * (patient < 20)
            ends = {"Missense_Mutation": "V", "Silent": "=", "Nonsense_Mutation": "*"}
            rows += [(gene, effect, f"P{patient}", f"p.A{at}{ends[effect]}") for gene, effect, at in own]
            hot = f"p.A{50 if patient < 72 else patient}{'VTDG'[patient % 4]}"
            rows += [("HOT", "Missense_Mutation", f"P{patient}", hot)] * (patient >= 56)
        self.maf = write(folder / "cohort.maf", rows)
        self.reference = write(folder / "reference/proteins.tsv", [("gene", "sequence"), *proteins.items()]).parent


class Server:
    def __init__(self, folder, address, flags):
        command = [PROGRAM, "serve", f"--listen={address}", f"--store={folder / 'store'}", "--drain-timeout=0s", *flags]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
        found = next(
            filter(None, (re.search(r"listening on (https?://([\d.:]+))", line) for line in self.process.stderr))
        )
        self.url, self.address = found.groups()
        threading.Thread(target=self.process.stderr.read, daemon=True).start()

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        self.process.wait()
