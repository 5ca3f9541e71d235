#!/usr/bin/env python3
"""Kills the server, its workers and its clients at random moments, and checks that no run is lost or changed.

Each result is compared, byte for byte, with that of the same command when nothing was killed. It needs only Linux,
Python and the program, in $ONCOPROP_BIN or target/release. After a fault, its folder is kept.
"""

import argparse
import os
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from harness.process import PROGRAM

Files = dict[str, bytes]

STUDIES = 6
# So that the runs still end, however often they are set back.
MOST_UNFINISHED = 2
# The runs of this study stay in the store until the end. The others are deleted, and with them their files and units, so
# that most runs are uploaded and computed afresh.
KEPT_STUDY = 0
# These have the run's timings.
TIMED = ("manifest.json", "report.html")
RECIPE = """
combine = "stack"
protocol = { kind = "balanced", draws = 1, folds = 3 }
extractor = [{ name = "closeness" }]
embedding = { hops = 1, steps = 1 }
classifier = [{ plugin = "logistic", grid = [] }, { plugin = "naive-bayes", grid = [] }]
"""


def require(holds: object, fault: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {fault}. See {Path.cwd()}")


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        require(time.monotonic() < deadline, f"{what} never happened")
        time.sleep(0.0002)


def start(*arguments: str) -> "subprocess.Popen[str]":
    return subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run(*arguments: str) -> str:
    process = start(*arguments)
    output, errors = process.communicate()
    require(process.returncode == 0, f"{' '.join(arguments)}: {errors}")
    return output


def files(folder: Path) -> Files:
    """What a reader finds there, but for what is hidden."""
    paths = {str(path.relative_to(folder)): path for path in folder.rglob("*")}
    return {name: path.read_bytes() for name, path in paths.items() if name[0] != "." and path.is_file()}


def untimed(found: Files) -> Files:
    return {name: b"" if name in TIMED else content for name, content in found.items()}


def simulate(number: int, chance: random.Random) -> list[str]:
    """Writes a study of 300 genes, and gives the command that ranks it."""
    genes = [f"G{place}" for place in range(300)]
    edges = [chance.sample(genes, 2) for _ in range(1200)] + [chance.sample(genes[:30], 2) for _ in range(80)]
    scores = [f"{gene}\t{chance.random() ** (5 if gene in genes[:30] else 1):.6g}" for gene in genes]
    tables = {
        "network": ["gene_a\tgene_b", *map("\t".join, edges)],
        "scores": ["gene\tp", *scores],
        "labels": genes[:24],
    }
    for role, lines in tables.items():
        Path(f"{role}-{number}.tsv").write_text("\n".join(lines) + "\n")
    return ["rank", "--recipe=recipe.toml", f"--seed={number}", *(f"--{role}={role}-{number}.tsv" for role in tables)]


class Server:
    def __init__(self, address: str) -> None:
        with Path("server.log").open("w") as log:
            self.process = subprocess.Popen([PROGRAM, "serve", "--store=store", f"--listen={address}"], stderr=log)
        wait_until(self._listens, "the server's start")

    def _listens(self) -> bool:
        log = Path("server.log").read_text()
        require(self.process.poll() is None, f"the server did not start: {log}")
        if found := re.search(r"listening on http://(\S+)\s", log):
            self.address = found[1]
        return bool(found)

    def workers(self) -> list[int]:
        found: list[int] = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                text = status.read_text()
                if f"\nPPid:\t{self.process.pid}\n" in text and "\nState:\tZ" not in text:
                    found.append(int(status.parent.name))
        return found

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Soak:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        Path("recipe.toml").write_text(RECIPE)
        self.commands = [simulate(number, self.chance) for number in range(STUDIES)]
        began = time.monotonic()
        for number, command in enumerate(self.commands):
            run(*command, f"--out=calm-{number}", f"--store=calm-store-{number}")
        # The kills fall within the time that a run takes.
        self.span = (time.monotonic() - began) / STUDIES
        self.calm = [untimed(files(Path(f"calm-{number}"))) for number in range(STUDIES)]
        run(*self.commands[0], "--out=local")
        self.server = Server("127.0.0.1:0")
        # Each unfinished run's study, or None if a kill kept its id from the client.
        self.unfinished: dict[str, int | None] = {}
        self.kept: dict[str, Files] = {}
        self.finished = 0

    def remote(self, *arguments: str) -> str:
        return run(*arguments, f"--server={self.server.address}")

    def download(self, run_id: str) -> Files:
        self.remote("runs", "download", run_id, "--out=fetched")
        return files(Path("fetched"))

    def take_stock(self) -> None:
        """Every run that was accepted is still there, and each that has ended has its calm result."""
        states = dict(line.split()[:2] for line in self.remote("runs", "list").splitlines()[1:])
        require(states.keys() >= self.unfinished.keys() | self.kept.keys(), "a run is lost")
        for run_id, state in states.items():
            if run_id in self.kept:
                require(state == "succeeded", f"run {run_id} had succeeded, and is now {state}")
            elif state in ("queued", "running"):
                self.unfinished.setdefault(run_id, None)
            else:
                found, study = self.download(run_id), self.unfinished.pop(run_id, None)
                require(untimed(found) in (self.calm if study is None else [self.calm[study]]), f"{run_id} is changed")
                self.finished += 1
                if untimed(found) == self.calm[KEPT_STUDY]:
                    self.kept[run_id] = found
                else:
                    self.remote("runs", "delete", run_id)

    def kill_on_the_server(self, victim: str) -> bool:
        """While a run is sent, computed or stored. Tells whether the victim was there to be killed."""
        study, client = self.chance.randrange(STUDIES), None
        if len(self.unfinished) < MOST_UNFINISHED:
            client = start(*self.commands[study], "--detach", f"--server={self.server.address}")
        time.sleep(self.chance.uniform(0, self.span))
        is_killed = True
        if victim == "server":
            self.server.kill()
            self.server = Server(self.server.address)
        elif workers := self.server.workers():
            try:
                os.kill(self.chance.choice(workers), signal.SIGKILL)
            except ProcessLookupError:
                is_killed = False
        else:
            is_killed = False
        # A client that has not yet reached the server may fail, but one that gives an id has the server's word.
        if client and (run_id := client.communicate()[0].strip()):
            self.unfinished[run_id] = study
        self.take_stock()
        return is_killed

    def kill_a_command(self, victim: str) -> bool:
        """While it computes or, for a `writer`, while it replaces an earlier run."""
        folder, study = Path("local"), self.chance.randrange(STUDIES)
        before, stamp = files(folder), (folder / "ranking.tsv").lstat().st_ino
        command = start(*self.commands[study], "--out=local")
        if victim == "writer":
            wait_until(
                lambda: command.poll() is not None or (folder / "ranking.tsv").lstat().st_ino != stamp, "writing"
            )
        time.sleep(self.chance.uniform(0, 0.0005 if victim == "writer" else self.span))
        command.kill()
        errors = command.communicate()[1]
        require(command.returncode in (0, -signal.SIGKILL), f"a command failed after a kill: {errors}")
        found = files(folder)
        require(found == before or untimed(found) == self.calm[study], "the folder is neither the old run nor the new")
        run("explain", "local", "G1")
        return command.returncode != 0

    def finish(self) -> None:
        for run_id in self.unfinished:
            self.remote("runs", "watch", run_id)
        self.take_stock()
        for run_id, found in self.kept.items():
            require(self.download(run_id) == found, f"run {run_id} has changed since it ended")
            self.remote("runs", "delete", run_id)
        left = [name for name in files(Path("store")) if name.startswith(("runs/", "units/"))]
        require(not left, f"the deleted runs have left {left[:3]}")
        run(*self.commands[0], "--out=local")
        require(untimed(files(Path("local"))) == self.calm[0], "the resumed command has another result")
        require(not list(Path("local").glob(".*")), "the kills have left hidden files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the studies, the victims and the pauses")
    arguments = parser.parse_args()
    folder = tempfile.mkdtemp(prefix="oncoprop-soak-")
    os.chdir(folder)
    os.environ["ONCOPROP_TOKEN"] = os.urandom(16).hex()
    soak, kills, began = Soak(arguments.seed), Counter[str](), time.monotonic()
    try:
        while kills.total() < arguments.kills:
            victim = soak.chance.choice(["server"] * 5 + ["worker"] * 3 + ["command", "writer"])
            kill = soak.kill_on_the_server if victim in ("server", "worker") else soak.kill_a_command
            kills[victim] += kill(victim)
        soak.finish()
    finally:
        soak.server.kill()
    seconds = time.monotonic() - began
    victims = ", ".join(f"{victim} {count}" for victim, count in sorted(kills.items()))
    print(f"{kills.total()} kills ({victims}) in {seconds:.0f} s, {seconds / kills.total():.2f} s each.")
    print(f"The server finished {soak.finished} runs. None was lost or changed.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
