"""A model file beside the numba loop that a user would write for it, and how its cost grows.

Both sides simulate the squared error and the log-likelihood ratio of the example `cauchy`. The
loop integrates each posterior on 48 nodes. Every round's answers are checked against each other.
"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

from latency import in_frames, key_row, time_to_show
from product import execute, peak_megabytes, print_table
from throughput import CORES, ROUNDS, SECONDS_PER_ROUND

N = 200
NODES = 48
ALPHA = 0.5
TRUTH = 1.0
PRIOR_SD = 3.0
RUN = f"run --model cauchy --set alpha={ALPHA} --quantities sq_error,llr"

# The means of the two quantities, their standard errors, and the seconds taken.
Answer = tuple[NDArray[np.float64], NDArray[np.float64], float]


@njit(nogil=True, fastmath=True)
def numba_cauchy(random: Generator, replicates: int) -> NDArray[np.float64]:
    """The sums of both quantities, and of their squares."""
    reach = 8 * np.sqrt(2 / (ALPHA * N))
    nodes = np.linspace(TRUTH - reach, TRUTH + reach, NODES)
    sums, losses = np.zeros((2, 2)), np.empty(NODES)
    for _ in range(replicates):
        sample = TRUTH + random.standard_cauchy(N)
        true_loss = np.log1p((sample - TRUTH) ** 2).sum()
        for k in range(NODES):
            loss = 0.0
            for y in sample:
                loss += np.log(1 + (y - nodes[k]) ** 2)
            losses[k] = loss - true_loss
        weights = np.exp(-ALPHA * losses - 0.5 * (nodes / PRIOR_SD) ** 2)
        weights /= weights.sum()
        values = np.array([(weights * (nodes - TRUTH) ** 2).sum(), (weights * losses).sum() / N])
        sums[0] += values
        sums[1] += values**2
    return sums


def peer(replicates: int, seed: int) -> Answer:
    share = replicates // CORES
    generators = np.random.Generator(np.random.SFC64(seed)).spawn(CORES)
    numba_cauchy(generators[0], 1)
    with ThreadPoolExecutor(CORES) as pool:
        started = time.perf_counter()
        sums = list(pool.map(lambda random: numba_cauchy(random, share), generators))
        seconds = time.perf_counter() - started
    means, squares = np.sum(sums, axis=0) / (share * CORES)
    return means, np.sqrt((squares - means**2) / (share * CORES)), seconds


def ours(replicates: int, seed: int) -> Answer:
    output = execute(f"{RUN} --n {N} --threads {CORES} --reps {replicates} --seed {seed}")
    means, errors = (np.array([float(row[key]) for row in output.rows]) for key in ("value", "se"))
    return means, errors, output.seconds


def race() -> list[str]:
    best = [1e4, 1e4]
    # The first round finds how many replicates fill a round.
    for seed in range(ROUNDS + 1):
        answers = []
        for at, side in enumerate([ours, peer]):
            replicates = int(best[at] * SECONDS_PER_ROUND)
            answers.append(side(replicates, seed))
            speed = replicates / answers[at][2]
            best[at] = max(best[at], speed) if seed else speed
        (own, own_se, _), (other, other_se, _) = answers
        if np.any(np.abs(own - other) > 5 * np.hypot(own_se, other_se)):
            raise SystemExit(f"mib-tui gives {own}, but numba gives {other}")
    return [f"{best[0] / 1e3:.0f}", f"{best[1] / 1e3:.1f} (**{best[0] / best[1]:.1f}×**)"]


def cost(n: int, replicates: int) -> list[str]:
    arguments = f"{RUN} --n {n} --reps {replicates}"
    nanoseconds = 1e9 * execute(arguments).cpu_seconds / (n * replicates)
    return [f"{n:,} × {replicates:,}", f"{nanoseconds:.1f}", f"{peak_megabytes(arguments):.0f}"]


def report() -> None:
    print_table(
        ["Thousand replicates a second", "mib-tui", "numba"], [[f"`cauchy`, n = {N}", *race()]]
    )
    print_table(
        ["`cauchy`: n × replicates", "CPU ns an observation", "Peak MB"],
        (cost(*size) for size in [(200, 20_000), (200, 200_000), (20_000, 2_000)]),
    )
    examples = ["cauchy", "mirror", "normal", "counts"]
    print_table(
        ["Example", "First simulated points (60 Hz frames)"],
        ([f"`{name}`", in_frames(time_to_show(f"--model {name}", "±"))] for name in examples),
    )
    print_table(
        ["Key to frame (60 Hz frames)", "Median", "99th percentile of the slowest view"],
        map(key_row, ["cauchy", "counts"]),
    )
