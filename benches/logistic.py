"""`mib-tui fit` of a logistic regression beside NumPyro's NUTS, and its growth with the rows.

It is fitted twice: as the built-in model, and as a model file.

Both sides sample the posterior of a standardised design with an intercept and N(0, 1) priors.
Speed is effective draws per second of CPU time, so it is per core. NUTS is timed without
compilation or warm-up; mib-tui is timed as a whole process, reading its file included.

Effective draws are those that each side reports: Kish's for the weighted draws, and NumPyro's own,
averaged over the coefficients. The last column measures both sides in one way instead, by how
little the estimated means vary between seeds, which also credits mib-tui's control variates.
"""

import csv
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jax
import numpy as np
import numpyro
from numpy.typing import NDArray
from numpyro import distributions
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import NUTS

from product import ROOT, execute, peak_megabytes, print_table

Array = NDArray[np.float64]

RUNS = 12
NUTS_WARM_UP = 1_000
NUTS_DRAWS = 2_000
GROWTH_ROWS = (10_000, 100_000)
GROWTH_PREDICTORS = 25
TYPED_MODEL = """const d = 1
param b[d] ~ normal(0, 1)
param intercept ~ normal(0, 1)
input x[d]
model y ~ bernoulli_logit(intercept + dot(b, x))
"""


@dataclass(frozen=True)
class Run:
    """One run's posterior means and standard deviations, its effective draws and CPU seconds."""

    means: Array
    sds: Array
    effective: float
    seconds: float


@dataclass(frozen=True)
class Result:
    """Several runs of one sampler, pooled."""

    means: Array
    mean_errors: Array
    sds: Array
    speed: float
    speed_for_means: float


def pooled(runs: list[Run]) -> Result:
    means = np.array([run.means for run in runs])
    sds = np.mean([run.sds for run in runs], axis=0)
    scatter = means.var(axis=0, ddof=1)
    seconds = np.median([run.seconds for run in runs])
    speed = float(np.mean([run.effective for run in runs]) / seconds)
    for_means = float(1 / np.mean(scatter / sds**2) / seconds)
    return Result(means.mean(axis=0), np.sqrt(scatter / len(runs)), sds, speed, for_means)


def write_table(path: Path, rows: int, predictors: int) -> Path:
    """Predictors with correlation 0.5 between neighbours, and a last column `y`."""
    random = np.random.default_rng(1)
    lags = np.abs(np.subtract.outer(np.arange(predictors), np.arange(predictors)))
    design = random.multivariate_normal(np.zeros(predictors), 0.5**lags, size=rows)
    truth = random.normal(size=predictors) * 2 / np.sqrt(predictors)
    response = random.logistic(size=rows) < design @ truth
    header = ",".join([f"x{j}" for j in range(predictors)] + ["y"])
    table = np.column_stack([design, response])
    np.savetxt(path, table, fmt="%.6g", delimiter=",", header=header, comments="")
    return path


def fit_arguments(table: Path, model: str) -> str:
    with table.open() as file:
        response = file.readline().strip().split(",")[-1]
    prior = "" if model.endswith(".model") else " --set prior_var=1"
    return f"fit --model {model} --response {response} --standardize{prior}"


def run_ours(table: Path, seed: int, model: str) -> Run:
    output = execute(f"{fit_arguments(table, model)} --seed {seed}", table)
    means, sds = (np.array([float(row[key]) for row in output.rows]) for key in ("mean", "sd"))
    effective = float(output.rows[0].get("effective_draws") or "nan")
    return Run(means, sds, effective, output.cpu_seconds)


def nuts_sampler(table: Path, dense_mass: bool) -> Callable[[int], Run]:
    """A compiled chain, already warmed up, in JAX's default single precision."""
    cells = np.loadtxt(table, delimiter=",", skiprows=1)
    predictors, response = cells[:, :-1], cells[:, -1]
    standard = (predictors - predictors.mean(axis=0)) / predictors.std(axis=0)
    design = jax.numpy.asarray(np.column_stack([standard, np.ones(len(cells))]))

    def model() -> None:
        theta = numpyro.sample("theta", distributions.Normal().expand([design.shape[1]]))
        numpyro.sample("y", distributions.Bernoulli(logits=design @ theta), obs=response)

    kernel = NUTS(model, dense_mass=dense_mass)

    def step(state: NUTS, _: None) -> tuple[NUTS, jax.Array]:
        state = kernel.sample(state, (), {})
        return state, state.z["theta"]

    start = kernel.init(jax.random.PRNGKey(0), NUTS_WARM_UP, None, (), {})
    warm, _ = jax.lax.scan(step, start, length=NUTS_WARM_UP)
    chain = jax.jit(
        lambda key: jax.lax.scan(step, warm._replace(rng_key=key), length=NUTS_DRAWS)[1]
    )
    chain(jax.random.PRNGKey(0)).block_until_ready()

    def run(seed: int) -> Run:
        key = jax.random.PRNGKey(seed)
        started = time.process_time()
        draws = np.asarray(chain(key), dtype=np.float64)
        seconds = time.process_time() - started
        effective = float(effective_sample_size(draws[np.newaxis]).mean())
        return Run(draws.mean(axis=0), draws.std(axis=0), effective, seconds)

    return run


def require_agreement(name: str, found: Result, means: Array, sds: Array, slack: Array) -> None:
    """Stops unless the means agree within their errors, and the sds within 3%."""
    means_agree = np.all(np.abs(found.means - means) <= 6 * found.mean_errors + slack)
    if not (means_agree and np.allclose(found.sds, sds, rtol=0.03)):
        raise SystemExit(f"{name} is wrong:\n{found}\nexpected {means} with sds {sds}")


def anes96_reference() -> tuple[Array, Array]:
    with (ROOT / "tests/reference/anes96_posterior.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["alpha"] == "1"]
    means, sds = (np.array([float(row[key]) for row in rows]) for key in ("mean", "sd"))
    return means, sds


def compare(name: str, table: Path, models: dict[str, str]) -> Iterator[list[str]]:
    """For each model, its speed, that of NUTS with its better mass matrix, and their ratio."""
    seeds = range(1, RUNS + 1)
    samplers = [nuts_sampler(table, dense_mass) for dense_mass in (False, True)]
    peers = [pooled([sampler(seed) for seed in seeds]) for sampler in samplers]
    best = max(peer.speed for peer in peers)
    for kind, model in models.items():
        label = f"{name}, {kind}"
        ours = pooled([run_ours(table, seed, model) for seed in seeds])
        for peer in peers:
            require_agreement(f"NUTS on {label}", peer, ours.means, ours.sds, 6 * ours.mean_errors)
        if name == "anes96":
            require_agreement(f"mib-tui on {label}", ours, *anes96_reference(), np.array(0.002))
        for_means = ours.speed_for_means / max(peer.speed_for_means for peer in peers)
        speeds = [f"{speed:,.0f}" for speed in (ours.speed, best)]
        yield [label, *speeds, f"{ours.speed / best:.0f}×", f"{for_means:.0f}×"]


def growth(model: str, tables: list[Path]) -> list[str]:
    """A table row with the CPU time and peak memory at each size, and their ratios."""
    short, long = (min(run_ours(table, 1, model).seconds for _ in range(3)) for table in tables)
    small, large = (peak_megabytes(fit_arguments(table, model), table) for table in tables)
    times = [f"{short:.2f} s → {long:.2f} s", f"{long / short:.1f}×"]
    return [f"`{model}`", *times, f"{small:.0f} MB → {large:.0f} MB", f"{large / small:.1f}×"]


def report() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "logistic.model").write_text(TYPED_MODEL)
        models = {"built in": "logistic", "model file": str(folder / "logistic.model")}
        designs = {
            "anes96": ROOT / "assets/data/anes96.csv",
            "1,000 × 25": write_table(folder / "design.csv", 1_000, 25),
        }
        print_table(
            ["Effective draws per CPU second", "mib-tui", "NumPyro NUTS", "Ratio", "For the means"],
            (row for name, table in designs.items() for row in compare(name, table, models)),
        )
        tables = [write_table(folder / f"{n}.csv", n, GROWTH_PREDICTORS) for n in GROWTH_ROWS]
        rows = " → ".join(f"{rows:,}" for rows in GROWTH_ROWS)
        print_table(
            [f"`fit`, {rows} rows × {GROWTH_PREDICTORS}", "CPU", "Ratio", "Memory", "Ratio"],
            (growth(model, tables) for model in ("logistic", "linear")),
        )
