"""Replicates per second beside NumPy and numba, on the same cores and the same quantity.

The peers are timed after compilation; mib-tui is timed as a whole process. The sides take turns,
each keeps its best round, and every round's answer is checked against the exact value.
"""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

import peers
from product import execute, print_table

CORES = len(os.sched_getaffinity(0))
ROUNDS = 5
SECONDS_PER_ROUND = 0.6


@dataclass(frozen=True)
class Answer:
    mean: float
    se: float
    seconds: float


# From a number of replicates and a seed.
Side = Callable[[int, int], Answer]


def scenario(model: str, d: int, quantities: str = "sq_error") -> str:
    own = (
        f"theta0={peers.RATE} --set prior_a=1 --set prior_b=1" if model == "poisson" else "theta0=1"
    )
    common = f"--set alpha={peers.ALPHA} --set d={d} --n {peers.N} --quantities {quantities}"
    return f"run --model {model} --set {own} {common}"


def ours(arguments: str, threads: int, replicates: int, seed: int) -> Answer:
    output = execute(f"{arguments} --threads {threads} --reps {replicates} --seed {seed}")
    row = output.row("simulated")
    return Answer(float(row["value"]), float(row["se"]), output.seconds)


def peer(kernel: peers.Kernel, d: int, threads: int, replicates: int, seed: int) -> Answer:
    share = replicates // threads
    generators = np.random.Generator(np.random.SFC64(seed)).spawn(threads)
    kernel(generators[0], 1, d)
    with ThreadPoolExecutor(threads) as pool:
        started = time.perf_counter()
        sums = list(pool.map(lambda random: kernel(random, share, d), generators))
        seconds = time.perf_counter() - started
    mean, mean_square = np.sum(sums, axis=0) / (share * threads)
    return Answer(mean, np.sqrt((mean_square - mean**2) / (share * threads)), seconds)


def race(arguments: str, sides: list[Side]) -> list[float]:
    """Each side's best speed, in millions of replicates a second."""
    exact = float(execute(f"{arguments} --reps 0").row("exact")["value"])
    best = [1e6] * len(sides)
    # The first rounds find how many replicates fill a round.
    for seed in range(ROUNDS + 1):
        for at, side in enumerate(sides):
            replicates = int(best[at] * SECONDS_PER_ROUND)
            answer = side(replicates, seed)
            if abs(answer.mean - exact) > 5 * answer.se:
                raise SystemExit(f"{side} gives {answer}, but the exact value is {exact}")
            speed = replicates / answer.seconds
            best[at] = max(best[at], speed) if seed else speed
    return [speed / 1e6 for speed in best]


def compare(model: str, d: int, kernels: list[peers.Kernel]) -> list[str]:
    arguments = scenario(model, d)
    sides: list[Side] = [partial(peer, kernel, d, CORES) for kernel in kernels]
    *others, own = race(arguments, [*sides, partial(ours, arguments, CORES)])
    cells = [f"{other:.3g} (**{own / other:.1f}×**)" for other in others]
    return [f"`{model}`, d = {d}", f"{own:.0f}", *cells, *["–"] * (3 - len(cells))]


def compare_pair() -> list[str]:
    arguments = scenario("gaussian", 5, "sq_error,llr")
    numba = partial(peer, peers.numba_gaussian_pair, 5, CORES)
    other, own = race(arguments, [numba, partial(ours, arguments, CORES)])
    return ["The same with `llr`", f"{own:.0f}", "–", f"{other:.3g} (**{own / other:.1f}×**)", "–"]


def second_thread(model: str, d: int, kernel: peers.Kernel) -> list[str]:
    arguments = scenario(model, d)
    sides: list[Side] = [partial(ours, arguments, threads) for threads in (1, 2)]
    sides += [partial(peer, kernel, d, threads) for threads in (1, 2)]
    one, two, peer_one, peer_two = race(arguments, sides)
    return [f"`{model}`, d = {d}", f"{two / one:.2f}×", f"{peer_two / peer_one:.2f}×"]


def report() -> None:
    gaussian: list[peers.Kernel] = [peers.numpy_gaussian, peers.numba_gaussian]
    gaussian.append(peers.numba_gaussian_by_symmetry)
    poisson: list[peers.Kernel] = [peers.numpy_poisson, peers.numba_poisson]
    cases = [("gaussian", 5, gaussian), ("gaussian", 100, gaussian), ("poisson", 1, poisson)]
    print_table(
        ["Million replicates a second", "mib-tui", "NumPy", "numba", "numba, by symmetry"],
        [compare(*cases[0]), compare_pair(), *(compare(*case) for case in cases[1:])],
    )
    print_table(
        ["Gain from a second thread", "mib-tui", "numba"],
        (second_thread(model, d, kernels[1]) for model, d, kernels in cases),
    )
