#!/usr/bin/env python3
"""Times reading a folder of MAFs against pandas.read_csv, and how the time grows with ten times the input.

cargo build --release -p oncoprop-inputs --example read
python bench/read_mafs.py "$ONCOPROP_DATA/cohorts/firehose"
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

READER = Path(__file__).resolve().parents[1] / "target/release/examples/read"

# Like the reader, it ends with one table. The clock starts after the import.
PANDAS = """
import pathlib, sys, time
import pandas
start, start_cpu = time.perf_counter(), time.process_time()
paths = sorted(pathlib.Path(sys.argv[1]).glob("*.maf.gz"))
table = pandas.concat(pandas.read_csv(path, sep="\\t", comment="#", low_memory=False) for path in paths)
print(len(table), time.perf_counter() - start, time.process_time() - start_cpu)
"""


@dataclass(frozen=True)
class Run:
    rows: int
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def execute(command: list[str], threads: int | None = None) -> tuple[str, float, float]:
    """Returns a command's output, CPU seconds and peak megabytes."""
    environment = {**os.environ, **({"RAYON_NUM_THREADS": str(threads)} if threads else {})}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return output.read(), usage.ru_utime + usage.ru_stime, peak_bytes / 1e6


def run_pandas(folder: Path) -> Run:
    output, _, peak = execute([sys.executable, "-c", PANDAS, str(folder)])
    rows, seconds, cpu_seconds = output.split()
    return Run(int(rows), float(seconds), float(cpu_seconds), peak)


def run_oncoprop(reader: Path, folder: Path, threads: int | None = None) -> Run:
    output, cpu_seconds, peak = execute([str(reader), "--maf", str(folder)], threads)
    *reports, seconds = output.splitlines()
    return Run(sum(int(report.split("\t")[2]) for report in reports), float(seconds), cpu_seconds, peak)


def write_copies(folder: Path, target: Path, copies: int) -> None:
    """Gives each copy its own patients, so that no row is dropped as a repeat."""
    for path in folder.glob("*.maf.gz"):
        text = gzip.decompress(path.read_bytes())
        for copy in range(copies):
            renamed = text.replace(b"\tTCGA-", f"\tCOP{copy}-".encode())
            (target / f"{copy}-{path.name}").write_bytes(gzip.compress(renamed, compresslevel=6))


def report(name: str, runs: list[Run]) -> Run:
    """Prints and returns the medians."""
    run = Run(
        runs[0].rows,
        statistics.median(run.seconds for run in runs),
        statistics.median(run.cpu_seconds for run in runs),
        statistics.median(run.peak_megabytes for run in runs),
    )
    print(f"| {name} | {run.rows:,} | {run.seconds:.2f} | {run.cpu_seconds:.2f} | {run.peak_megabytes:,.0f} |")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of TCGA cohorts as *.maf.gz")
    parser.add_argument("--reader", type=Path, default=READER, help="the built example")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    folder, reader, repeats = arguments.folder, arguments.reader, range(arguments.repeats)

    print("| Reader | Rows | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    pandas = report("pandas.read_csv", [run_pandas(folder) for _ in repeats])
    ours = report("oncoprop", [run_oncoprop(reader, folder) for _ in repeats])
    single = report("oncoprop, one thread", [run_oncoprop(reader, folder, threads=1) for _ in repeats])
    with tempfile.TemporaryDirectory() as copies:
        write_copies(folder, Path(copies), 10)
        tenfold = report("oncoprop, ten times the input", [run_oncoprop(reader, Path(copies)) for _ in repeats])
    if not pandas.rows == ours.rows == tenfold.rows / 10:
        sys.exit("The readers disagree on the number of rows.")
    print(f"\n{pandas.seconds / ours.seconds:.1f} times as fast as pandas", end=" ")
    print(f"({pandas.cpu_seconds / single.cpu_seconds:.1f} times by CPU time on one thread).")
    print(f"Ten times the input takes {tenfold.seconds / ours.seconds:.1f} times as long", end=" ")
    print(f"({tenfold.cpu_seconds / ours.cpu_seconds:.1f} times the CPU time).")


if __name__ == "__main__":
    main()
