"""What a user would write instead: E‖θ̂−θ₀‖² from sufficient statistics, in NumPy and in numba.

Each kernel averages over the posterior in closed form, and returns the sum and the sum of squares
of its replicates. All use NumPy's fastest generator, and release the interpreter's lock.
"""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

Sums = tuple[float, float]
Kernel = Callable[[Generator, int, int], Sums]

N = 1000
ALPHA = 0.5
# θ₀ = 1 in each coordinate, unit noise and a N(0, 1) prior.
VARIANCE = 1 / (ALPHA * N + 1)
BIAS = -VARIANCE
SPREAD = VARIANCE * ALPHA * N**0.5
# A rate of 2 and a Gamma(1, 1) prior.
RATE = 2.0
POSTERIOR_RATE = 1 + ALPHA * N
# Arrays of this many draws stay in the cache.
BLOCK = 1 << 16


def in_blocks(replicates: int, width: int, losses: Callable[[int], NDArray[np.float64]]) -> Sums:
    total = squares = 0.0
    rows = BLOCK // width
    for start in range(0, replicates, rows):
        block = losses(min(rows, replicates - start))
        total += block.sum()
        squares += np.einsum("i,i", block, block)
    return total, squares


def numpy_gaussian(random: Generator, replicates: int, d: int) -> Sums:
    def losses(rows: int) -> NDArray[np.float64]:
        errors = random.standard_normal((rows, d))
        errors *= SPREAD
        errors += BIAS
        return np.asarray(np.einsum("ij,ij->i", errors, errors) + d * VARIANCE)

    return in_blocks(replicates, d, losses)


def numpy_poisson(random: Generator, replicates: int, _: int) -> Sums:
    def losses(rows: int) -> NDArray[np.float64]:
        mean = (1 + ALPHA * random.poisson(N * RATE, rows)) / POSTERIOR_RATE
        return (mean - RATE) ** 2 + mean / POSTERIOR_RATE

    return in_blocks(replicates, 1, losses)


@njit(nogil=True, fastmath=True)
def numba_gaussian(random: Generator, replicates: int, d: int) -> Sums:
    total = squares = 0.0
    for _ in range(replicates):
        loss = d * VARIANCE
        for _ in range(d):
            loss += (BIAS + SPREAD * random.standard_normal()) ** 2
        total += loss
        squares += loss * loss
    return total, squares


@njit(nogil=True, fastmath=True)
def numba_gaussian_pair(random: Generator, replicates: int, d: int) -> Sums:
    """The error and the log-likelihood ratio with their covariance, which is what a bound needs."""
    total = squares = ratios = ratio_squares = products = 0.0
    for _ in range(replicates):
        loss, fit = d * VARIANCE, 0.0
        for _ in range(d):
            noise = random.standard_normal()
            error = BIAS + SPREAD * noise
            loss += error * error
            fit += error * noise
        ratio = loss / 2 - fit / N**0.5
        total += loss
        squares += loss * loss
        ratios += ratio
        ratio_squares += ratio * ratio
        products += loss * ratio
    # Using the other sums keeps the compiler from dropping them.
    is_finite = ratios + ratio_squares + products < 1e300
    return total if is_finite else 0.0, squares


@njit(nogil=True, fastmath=True)
def numba_gaussian_by_symmetry(random: Generator, replicates: int, d: int) -> Sums:
    """mib-tui's own algorithm: one normal along θ₀, and one χ² across it."""
    total = squares = 0.0
    for _ in range(replicates):
        along = BIAS * d**0.5 + SPREAD * random.standard_normal()
        loss = along**2 + SPREAD**2 * random.chisquare(d - 1.0) + d * VARIANCE
        total += loss
        squares += loss * loss
    return total, squares


@njit(nogil=True, fastmath=True)
def numba_poisson(random: Generator, replicates: int, d: int) -> Sums:
    total = squares = 0.0
    for _ in range(replicates):
        mean = (1 + ALPHA * random.poisson(N * RATE)) / POSTERIOR_RATE
        loss = (mean - RATE) ** 2 + mean / POSTERIOR_RATE
        total += loss
        squares += loss * loss
    return total, squares
