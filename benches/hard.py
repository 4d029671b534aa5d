"""Posteriors that are far from Gaussian: their cost, their error bars, and NumPyro's NUTS.

The models and their right values are those of tests/reference/hard. Times are CPU seconds of the
whole process, and NumPyro's leave out its compilation.

NumPyro runs one chain on each dataset, from a draw of the prior: 300 steps of warm-up and 100
draws, in JAX's default single precision. Its KL is averaged over the input by quadrature. The two
sides are compared at an equal standard error, that is by variance × time.
"""

import csv
import time
from collections.abc import Iterator

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import NUTS

from latency import time_to_show
from product import ROOT, execute, print_table

FOLDER = ROOT / "tests/reference/hard"
ALPHA = 0.5
SEEDS = 40
REPLICATES = 200

N = 100
NOISE_SD = 0.5
# The rows are the network's a, w and c.
TRUTH = np.array([[1.0, 1.0], [1.5, -0.7], [0.5, 1.0]])
WARM_UP = 300
DRAWS = 100
PEER_REPLICATES = 500
OWN_REPLICATES = 2_000

# A mean, its standard error, and the CPU seconds for each replicate and for all.
Answer = tuple[float, float, float, float]


def ours(model: str, n: int, quantity: str, replicates: int, seed: int) -> Answer:
    flags = f"--n {n} --quantities {quantity} --reps {replicates} --seed {seed}"
    output = execute(f"run --model {FOLDER / model}.model --set alpha={ALPHA} {flags}")
    row, seconds = output.row("simulated"), output.cpu_seconds
    return float(row["value"]), float(row["se"]), seconds / replicates, seconds


def network(theta: jax.Array, x: jax.Array) -> jax.Array:
    return theta[0] @ jnp.tanh(theta[1][:, None] * x + theta[2][:, None])


def model(x: jax.Array, y: jax.Array) -> None:
    theta = numpyro.sample("theta", distributions.Normal().expand(TRUTH.shape))
    with numpyro.handlers.scale(scale=ALPHA):
        numpyro.sample("y", distributions.Normal(network(theta, x), NOISE_SD), obs=y)


def peer() -> Answer:
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    kernel = NUTS(model, init_strategy=numpyro.infer.init_to_sample)

    def kl(theta: jax.Array) -> jax.Array:
        gaps = network(theta, nodes) - network(TRUTH, nodes)
        return (weights / weights.sum()) @ gaps**2 / (2 * NOISE_SD**2)

    @jax.jit
    def replicate(key: jax.Array) -> jax.Array:
        inputs, noise, chain = jax.random.split(key, 3)
        x = jax.random.normal(inputs, (N,))
        data = (x, network(TRUTH, x) + NOISE_SD * jax.random.normal(noise, (N,)))

        def step(state: NUTS, _: None) -> tuple[NUTS, jax.Array]:
            state = kernel.sample(state, data, {})
            return state, state.z["theta"]

        start = kernel.init(chain, WARM_UP, None, data, {})
        draws = jax.lax.scan(step, start, length=WARM_UP + DRAWS)[1][WARM_UP:]
        return jax.vmap(kl)(draws).mean()

    keys = list(jax.random.split(jax.random.PRNGKey(1), PEER_REPLICATES))
    replicate(keys[0]).block_until_ready()
    started = time.process_time()
    values = np.array([float(replicate(key)) for key in keys])
    seconds = time.process_time() - started
    error = values.std(ddof=1) / np.sqrt(len(values))
    return values.mean(), error, seconds / len(values), seconds


def race() -> Iterator[list[str]]:
    own, other = ours("network", N, "kl", OWN_REPLICATES, 1), peer()
    if abs(own[0] - other[0]) > 4 * np.hypot(own[1], other[1]):
        raise SystemExit(f"mib-tui gives {own}, but NumPyro gives {other}")
    for name, (value, error, each, seconds) in [("mib-tui", own), ("NumPyro NUTS", other)]:
        lead = other[1] ** 2 * other[3] / (error**2 * seconds)
        yield [name, f"{value:.4f} ± {error:.4f}", f"{1e3 * each:.1f}", f"{lead:.1f}×"]


def accuracy(row: dict[str, str]) -> list[str]:
    """An interval covers if it holds the reference, allowing for the reference's own error."""
    name, n, right, its_error = row["model"], int(row["n"]), float(row["value"]), float(row["se"])
    runs = np.array([ours(name, n, "sq_error", REPLICATES, seed) for seed in range(1, SEEDS + 1)])
    covered = np.abs(runs[:, 0] - right) <= 1.96 * np.hypot(runs[:, 1], its_error)
    claimed = np.isfinite(runs[:, 1])
    error = runs[:, 0].std(ddof=1) / np.sqrt(SEEDS)
    return [
        f"`{name}`, n = {n:,}",
        f"{right:.5g}",
        f"{runs[:, 0].mean():.5g} ± {error:.1g}",
        f"{np.sum(covered & claimed)} of {claimed.sum()}",
        f"{1e3 * runs[:, 2].mean():.1f}",
        f"{time_to_show(f'--model {FOLDER / name}.model', '±'):.2f} s",
    ]


def report() -> None:
    with (FOLDER / "values.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["quantity"] == "sq_error"]
    print_table(
        ["`sq_error`", "Right", "Found", "Intervals that cover", "CPU ms each", "First points"],
        map(accuracy, rows),
    )
    print_table(
        [f"`network`, n = {N}", "`kl`", "CPU ms a replicate", "Speed at an equal error"], race()
    )
