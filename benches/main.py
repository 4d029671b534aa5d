"""Prints the figures behind docs/performance.md: all of them, or the sections that are named."""

import importlib
import sys

SECTIONS = ["throughput", "scaling", "latency", "logistic", "typed", "waits", "hard", "calibration"]

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        raise SystemExit(f"the sections are {', '.join(SECTIONS)}")
    # Each is imported in its turn, so that JAX's threads are not there for the others.
    for section in sys.argv[1:] or SECTIONS:
        importlib.import_module(section).report()
