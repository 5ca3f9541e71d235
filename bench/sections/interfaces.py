import dataclasses
import json
import sys
from collections.abc import Iterator

import pyarrow.parquet
from harness import markdown as md
from harness.jobs import Job
from harness.process import PROGRAM, Timing, measure
from harness.session import PROGRAMS, Session
from oncoprop import LocalServer

from . import embedding, extractors, recipes

CAP = 60


def cases(session: Session) -> Iterator[tuple[str, Job]]:
    yield "`embed`", embedding.paper(session, "none").job()
    for plugin in extractors.listed(session):
        yield f"`extract {plugin.name}`", extractors.job(plugin, extractors.usual(session.data))
    _, small = recipes.sizes(session, "mopro")[recipes.SMALL]
    # DECORATE is meant for a few dozen training rows, and has its turn in the ensemble.
    names = [
        name for name, plugin in session.catalogue[0].items() if plugin.kind == "classifier" and name != "decorate"
    ]
    yield f"`rank` with {len(names)} classifiers, small network", Job("rank", {**small.options, "classifier": names})
    for name in session.catalogue[1] if session.full else ["drivers", "mopro"]:
        yield f"`rank --recipe {name}`", recipes.sizes(session, name)[recipes.USUAL][1]


def run(session: Session) -> None:
    md.heading(
        "Command line, gRPC and Python",
        """The usual inputs three ways: the command line alone, the command line with `--server` on loopback, and the
        Python client's call. Each has a new server with an empty store, so uploads count and no work is reused. The
        Python process also imports the client and starts its server; its memory is that of its largest process.""",
    )
    md.header(
        "Work", "Alone, s", "gRPC, s", "Python call, s", "Python process, s", "Alone, MiB", "Python, MiB", "Equal"
    )
    for name, job in cases(session):
        compare(session, name, job)


def compare(session: Session, name: str, job: Job) -> None:
    (alone, here), there, in_python = session.job_and_folder(job, cap=CAP), session.folder(), session.folder()

    def through_server(cap: float) -> Timing:
        with LocalServer(program=PROGRAM) as server:
            return job.run(there, f"--server={server.address}", cap=cap, environment={"ONCOPROP_TOKEN": server.token})

    def through_python(cap: float) -> Timing:
        arguments = PROGRAMS / "call_client.py", json.dumps(dataclasses.asdict(job), default=str), job.out(in_python)
        return measure(sys.executable, *arguments, cap=cap, environment={"ONCOPROP_BIN": str(PROGRAM)})

    remote, python = (
        Timing() if alone.problem else session.timed(way, CAP) for way in (through_server, through_python)
    )
    equal = ""
    if not any(timing.problem for timing in (alone, remote, python)):
        first, *others = (pyarrow.parquet.read_table(job.table(folder)) for folder in (here, there, in_python))
        equal = "yes" if all(first.equals(other) for other in others) else "NO"
        session.failures += equal == "NO"
    times = map(md.seconds, (alone, remote, python.part("call_s"), python))
    md.row(name, *times, md.mib(alone), md.mib(python), equal)
