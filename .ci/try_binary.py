#!/usr/bin/env python3
"""Tries a built binary on the reference values, on files, on shards and on resuming.

Give the command that starts it, with absolute paths:

    .ci/try_binary.py qemu-aarch64 -L /usr/aarch64-linux-gnu $PWD/mib-tui
    .ci/try_binary.py wine $PWD/mib-tui.exe

Wine 8 lacks bcryptprimitives.dll, so it needs a stand-in whose ProcessPrng calls RtlGenRandom.
Its console keeps escape codes as characters, which scrambles the explorer.
"""

import csv
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

PROGRAM = sys.argv[1:]
REFERENCE = Path(__file__).resolve().parents[1] / "tests/reference"
FOLDER = "my größe"


def run(*arguments: str, code: int = 0) -> str:
    done = subprocess.run(
        [*PROGRAM, *arguments], check=False, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == code, (arguments, done.returncode, done.stderr)
    return done.stdout if code == 0 else done.stderr


def inside(name: str) -> str:
    """A path in FOLDER, as the binary's own system writes it."""
    return FOLDER + ("\\" if PROGRAM[-1].endswith(".exe") else "/") + name


def try_reference_values() -> None:
    points: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for name in ["values.csv", "beyond.csv"]:
        for *point, quantity, value in list(csv.reader((REFERENCE / name).open()))[1:]:
            points[tuple(point)][quantity] = float(value)
    for (model, estimator, settings, n), expected in points.items():
        flags = [f"--model={model}", f"--estimator={estimator}", f"--n={n}", "--reps=0"]
        flags += [f"--set={pair}" for pair in settings.split()]
        table = run("run", *flags, f"--quantities={','.join(expected)}", "--format=csv")
        found = {row["quantity"]: row["value"] for row in csv.DictReader(table.splitlines())}
        for quantity, wanted in expected.items():
            assert math.isclose(float(found[quantity]), wanted, rel_tol=1e-6), (flags, quantity)
    print(f"{sum(map(len, points.values()))} reference values match")


def try_files() -> None:
    Path(FOLDER, "a b.model").write_text(run("models", "--show=cauchy"), encoding="utf-8")
    Path(FOLDER, "a b.csv").write_bytes(b"x,y\r\n1,2\r\n2,3\r\n3,7\r\n4,8\r\n5,9\r\n")
    for name, arguments in [
        ("run.csv", ["run", f"--model={inside('a b.model')}", "--n=10", "--reps=4"]),
        ("fit.json", ["fit", inside("a b.csv"), "--model=linear", "--response=y"]),
        *((f"plot.{form}", ["plot", "--n=10,100", "--reps=0"]) for form in ["pdf", "png"]),
    ]:
        run(*arguments, "-o", inside(name))
        written = Path(FOLDER, name).read_bytes()
        Path(FOLDER, name).write_bytes(b"old")
        assert "--force" in run(*arguments, "-o", inside(name), code=2)
        assert Path(FOLDER, name).read_bytes() == b"old"
        run(*arguments, "-o", inside(name), "--force")
        assert Path(FOLDER, name).read_bytes() == written
    assert len(os.listdir(FOLDER)) == 6
    print("files are written, kept and replaced")


def try_shards() -> None:
    sweep = ["run", "--n=10,100", "--sweep=d=1..10", "--reps=200", "--quantities=kl"]
    whole = run(*sweep, "--format=csv")
    for shard in "12":
        run(*sweep, f"--shard={shard}/2", "-o", inside(shard))
    assert run("merge", inside("1"), inside("2"), "--format=csv") == whole
    print("shards merge")


def try_resuming(replicates: int) -> None:
    sweep = ["run", "--n=10,100", "--sweep=d=1..10", f"--reps={replicates}", "--quantities=kl"]
    journal, writing = Path(FOLDER, "all.csv.partial"), [*sweep, "-o", inside("all.csv"), "--force"]
    with subprocess.Popen([*PROGRAM, *writing], stderr=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.01)
        killed.kill()
    if not journal.exists():
        assert killed.returncode <= 0 and replicates < 10**8
        return try_resuming(4 * replicates)
    run(*writing)
    assert Path(FOLDER, "all.csv").read_text(encoding="utf-8") == run(*sweep, "--format=csv")
    assert not journal.exists()
    print("a killed run resumes")


if __name__ == "__main__":
    if not PROGRAM:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.mkdir(FOLDER)
        try_files()
        try_shards()
        try_resuming(2000)
        try_reference_values()
