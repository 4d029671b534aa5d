"""The long run of simulation-based calibration, whose method is in the test that it starts."""

import subprocess

from product import ROOT


def report() -> None:
    test = "cargo test --lib long_calibration -- --ignored --nocapture"
    subprocess.run(test.split(), cwd=ROOT, check=True)
