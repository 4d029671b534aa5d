"""Prints ArviZ's diagnostics of the fixed arrays in src/inference/tests/diagnostics.rs."""

from collections.abc import Callable

import arviz
import numpy as np
from numpy.typing import NDArray

CHAINS = 4
Array = NDArray[np.float64]


def uniforms(count: int) -> Array:
    """Park and Miller's generator, which any language repeats exactly."""
    state, values = 1, np.empty(count)
    for index in range(count):
        state = state * 48271 % 2147483647
        values[index] = state / 2147483647
    return values


def chains(length: int, memory: float) -> Array:
    values = uniforms(CHAINS * length).reshape(CHAINS, length) - 0.5
    for step in range(1, length):
        values[:, step] += memory * values[:, step - 1]
    return values


LAST = np.array([[0.0], [0.0], [0.0], [1.0]])
CASES: dict[str, Callable[[], Array]] = {
    "independent": lambda: chains(500, 0.0),
    "slow": lambda: chains(500, 0.95),
    "antithetic": lambda: chains(200, -0.6),
    "shifted": lambda: chains(200, 0.3) + 0.4 * LAST,
    "wider": lambda: chains(200, 0.3) * (1 + 2 * LAST),
    "drifting": lambda: chains(200, 0.3) + np.arange(200) / 200,
    "tied": lambda: np.floor(4 * chains(200, 0.5)),
    "heavy": lambda: 1 / chains(200, 0.5),
}

if __name__ == "__main__":
    print("case,first,second,third")
    for name, make in CASES.items():
        values = make()
        bulk, tail = (arviz.ess(values, method=method) for method in ("bulk", "tail"))
        print(f"{name},{arviz.rhat(values):.10g},{bulk:.10g},{tail:.10g}")
    for count, power in [(100, 0.3), (1000, 0.6), (1000, 1.2), (4000, 0.1)]:
        smoothed, shape = arviz.psislw(-power * np.log(uniforms(count)))
        print(f"pareto {count} {power},{float(shape):.10g},{smoothed.max():.10g},")
