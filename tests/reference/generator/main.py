"""Recomputes the tables in tests/reference with NumPy, SciPy and mpmath, sharing no code with us.

    python tests/reference/generator/main.py            # compares each table with fresh values
    python tests/reference/generator/main.py --write    # replaces the values

Naming tables, as in `main.py values beyond`, leaves out the others. A row says which number it
holds, so to add a case, add its rows with any value and run `--write`.
"""

import argparse
import csv
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

import anes96
import bounded
import conjugate
import gaussian
import laws
import typed
from bounds import Settings, Values

FOLDER = Path(__file__).resolve().parents[1]
Row = dict[str, str]


def parse(settings: str) -> Settings:
    return {name: float(value) for name, value in (pair.split("=") for pair in settings.split())}


@cache
def exact_values(model: str, estimator: str, settings: str, n: int) -> Values:
    if model == "finite":
        return bounded.values(parse(settings), n)
    if estimator == "net-mle":
        return gaussian.on_a_cover(parse(settings), n)
    family = conjugate if model in conjugate.FAMILIES else gaussian
    return family.values(model, estimator, parse(settings), n)


def exact(row: Row) -> tuple[Row, bool]:
    """The row's fresh cells, and whether the stored ones agree with them."""
    values = exact_values(row["model"], row["estimator"], row["settings"], int(row["n"]))
    value = values[row["quantity"]]
    return {"value": f"{value:.9g}"}, math.isclose(value, float(row["value"]), rel_tol=2e-7)


def simulated(row: Row) -> tuple[Row, bool]:
    values = typed.values(row["model"], parse(row["settings"])["alpha"], int(row["n"]))
    value, se = values[row["quantity"]]
    agrees = abs(value - float(row["value"])) < 4 * math.hypot(se, float(row["se"]))
    return {"value": f"{value:.6g}", "se": f"{se:.2g}"}, agrees


def posterior(row: Row) -> tuple[Row, bool]:
    fresh = dict(zip(["mean", "sd"], anes96.moments(float(row["alpha"]))[row["term"]], strict=True))
    agrees = all(abs(value - float(row[key])) < 0.002 for key, value in fresh.items())
    return {key: f"{value:.3f}" for key, value in fresh.items()}, agrees


def spelt(values: list[laws.Number], digits: int) -> str:
    return " ".join(f"{float(value):.{digits}g}" for value in values)


def density(row: Row) -> tuple[Row, bool]:
    values, slacks = laws.density(
        row["law"], laws.numbers(row["arguments"]), *laws.numbers(row["y"])
    )
    fresh = {"values": spelt(values, 14), "slacks": spelt(slacks, 1)}
    return fresh, fresh["values"] == row["values"]


def divergence(row: Row) -> tuple[Row, bool]:
    values = laws.divergences(row["law"], laws.numbers(row["fitted"]), laws.numbers(row["true"]))
    return {"values": spelt(values, 9)}, spelt(values, 9) == row["values"]


TABLES: dict[str, Callable[[Row], tuple[Row, bool]]] = {
    "values": exact,
    "beyond": exact,
    "typed": simulated,
    "densities": density,
    "divergences": divergence,
    "anes96_posterior": posterior,
}


def recompute(name: str, write: bool) -> int:
    """The number of rows that differ."""
    path = FOLDER / f"{name}.csv"
    rows, differing = list(csv.DictReader(path.read_text().splitlines())), 0
    for row in rows:
        fresh, agrees = TABLES[name](row)
        if not agrees:
            print(f"{','.join(row.values())} is now {fresh}")
            differing += 1
        row.update(fresh)
    print(f"{path.name}: {len(rows) - differing} of {len(rows)} rows agree")
    if write:
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    return differing


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Recomputes the reference tables.")
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    differing = sum(recompute(name, arguments.write) for name in arguments.tables)
    raise SystemExit(differing > 0 and not arguments.write)
