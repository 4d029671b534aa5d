"""Running mib-tui, and printing what was measured."""

import csv
import io
import resource
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "target/release/mib-tui"


@dataclass(frozen=True)
class Output:
    """A whole process: the CSV that it wrote, and its wall and CPU time in seconds."""

    rows: list[dict[str, str]]
    seconds: float
    cpu_seconds: float

    def row(self, method: str) -> dict[str, str]:
        return next(row for row in self.rows if row["method"] == method)


def command(arguments: str) -> list[str]:
    return [str(BINARY), *arguments.split()]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def execute(arguments: str, *paths: Path) -> Output:
    words = [*command(arguments), "--format", "csv", *map(str, paths)]
    started, cpu_before = time.perf_counter(), children_cpu_seconds()
    text = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    seconds, cpu = time.perf_counter() - started, children_cpu_seconds() - cpu_before
    return Output(list(csv.DictReader(io.StringIO(text))), seconds, cpu)


def peak_megabytes(arguments: str, *paths: Path) -> float:
    """GNU time starts the command, since a child's peak memory would count this interpreter's."""
    words = ["time", "--format=%M", *command(arguments), *map(str, paths)]
    report = subprocess.run(words, check=True, capture_output=True, text=True).stderr
    return int(report.split()[-1]) / 1024


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
