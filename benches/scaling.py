"""How time and memory grow. Each row compares two runs of mib-tui, taken in turn."""

import numpy as np

from product import execute, peak_megabytes, print_table

ROUNDS = 3
CURVE_POINTS = 50


def curve(top: float) -> str:
    """As many sizes as the explorer's exact curve has, over the two decades below `top`."""
    sizes = np.geomspace(top / 100, top, CURVE_POINTS)
    return ",".join(str(round(n)) for n in sizes)


def cases() -> list[tuple[str, str, str, str]]:
    """A name, a command with a gap, and the two ways of filling it."""
    box = "--set d=100 --set cells=1000 --set radius=2"
    return [
        ("`gaussian`, n = 1e3 → 1e9", "--n {} --reps 2e7", "1e3", "1e9"),
        ("`poisson`, n = 1e5 → 1e6", "--model poisson --n {} --reps 1e6", "1e5", "1e6"),
        ("`poisson`, n = 1e3 → 1e9", "--model poisson --n {} --reps 1e6", "1e3", "1e9"),
        ("`logistic`, n = 1e5 → 1e6", "--model logistic --n {} --reps 200", "1e5", "1e6"),
        ("`gaussian`, d = 1e3 → 1e4", "--set d={} --n 1e3 --reps 2e7", "1e3", "1e4"),
        (
            "`sequence`, d = 100 → 1e3",
            "--model sequence --set d={} --n 1e3 --reps 3e5",
            "100",
            "1e3",
        ),
        ("`poisson`, d = 10 → 100", "--model poisson --set d={} --n 1e3 --reps 2e5", "10", "100"),
        *(
            (
                f"`{model}`, {CURVE_POINTS} exact points up to n = 1e3 → 1e9",
                f"--model {model} --reps 0 --n {{}}",
                curve(1e3),
                curve(1e9),
            )
            for model in ("bernoulli", "poisson", "exponential")
        ),
        *(
            (f"A default `run`: `gaussian` → `{model}`", "--model {}", "gaussian", model)
            for model in ("histogram", "logistic")
        ),
        (
            "`correlated` at d = 500, 2 → 2,000 replicates",
            "--model correlated --set d=500 --n 1e3 --reps {}",
            "2",
            "2000",
        ),
        (
            "`mle` → `net-mle` at d = 100, 1,000 cells",
            f"--estimator {{}} {box} --n 1e3 --reps 5e5",
            "mle",
            "net-mle",
        ),
    ]


def compare(name: str, flags: str, *fillings: str) -> list[str]:
    rounds = [[execute(f"run {flags.format(f)}").seconds for f in fillings] for _ in range(ROUNDS)]
    first, second = np.min(rounds, axis=0)
    return [name, f"{first:.2f} s → {second:.2f} s", f"{second / first:.1f}×"]


def memory() -> list[str]:
    few, many = (peak_megabytes(f"run --n 1e3 --reps {reps}") for reps in ("2e7", "2e8"))
    name = "Peak memory, 2e7 → 2e8 replicates"
    return [name, f"{few:.1f} MB → {many:.1f} MB", f"{many / few:.1f}×"]


def report() -> None:
    rows = [*(compare(*case) for case in cases()), memory()]
    rows.append(["`check`, every model and estimator", f"{execute('check').seconds:.1f} s", "–"])
    print_table(["Growth", "Cost", "Ratio"], rows)
