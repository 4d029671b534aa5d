"""`mib-tui fit --model logistic` beside NumPyro's NUTS, and its growth with the rows.

    python benches/peers/logistic.py target/release/mib-tui

Both sides sample the posterior of a standardised design with an intercept and N(0, 1) priors.
Speed is effective draws per second of CPU time, so it is per core. NUTS is timed without
compilation or warm-up; mib-tui is timed as a whole process, reading its file included.

Effective draws are those that each side reports: Kish's for the weighted draws, and NumPyro's own,
averaged over the coefficients. The last column measures both sides in one way instead, by how
little the estimated means vary between seeds, which also credits mib-tui's control variates.
"""

import csv
import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import jax
import numpy as np
import numpyro
from numpy.typing import NDArray
from numpyro import distributions
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import NUTS

Array = NDArray[np.float64]

ROOT = Path(__file__).resolve().parents[2]
RUNS = 12
NUTS_WARM_UP = 1_000
NUTS_DRAWS = 2_000
GROWTH_ROWS = (10_000, 100_000)
GROWTH_PREDICTORS = 25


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


def fit_command(binary: Path, table: Path, *flags: str) -> list[str]:
    with table.open() as file:
        response = file.readline().strip().split(",")[-1]
    command = [str(binary), "fit", str(table), "--response", response, "--standardize"]
    return [*command, "--set", "prior_var=1", "--format", "csv", *flags]


def run_ours(binary: Path, table: Path, seed: int, model: str = "logistic") -> Run:
    command = fit_command(binary, table, "--model", model, "--seed", str(seed))
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        assert child.stdout is not None
        terms = list(csv.DictReader(io.StringIO(child.stdout.read())))
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    means, sds = (np.array([float(t[key]) for t in terms]) for key in ("mean", "sd"))
    effective = float(terms[0].get("effective_draws", "nan"))
    return Run(means, sds, effective, usage.ru_utime + usage.ru_stime)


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


def compare(binary: Path, name: str, table: Path) -> str:
    """A table row with our speed, that of NUTS with its better mass matrix, and their ratio."""
    seeds = range(1, RUNS + 1)
    ours = pooled([run_ours(binary, table, seed) for seed in seeds])
    samplers = [nuts_sampler(table, dense_mass) for dense_mass in (False, True)]
    peers = [pooled([sampler(seed) for seed in seeds]) for sampler in samplers]
    for peer in peers:
        require_agreement(f"NUTS on {name}", peer, ours.means, ours.sds, 6 * ours.mean_errors)
    if name == "anes96":
        require_agreement("mib-tui on anes96", ours, *anes96_reference(), np.array(0.002))
    best = max(peer.speed for peer in peers)
    for_means = ours.speed_for_means / max(peer.speed_for_means for peer in peers)
    speeds = f"{ours.speed:,.0f} | {best:,.0f}"
    return f"| {name} | {speeds} | {ours.speed / best:.0f}× | {for_means:.0f}× |"


def peak_megabytes(command: list[str]) -> float:
    """A child's peak memory counts its parent's, so a small interpreter starts the command."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-S", "-c", script, *command])) / 1024


def growth(binary: Path, model: str, tables: list[Path]) -> str:
    """A table row with the CPU time and peak memory at each size, and their ratios."""
    seconds = [run_ours(binary, table, 1, model).seconds for table in tables]
    memory = [peak_megabytes(fit_command(binary, table, "--model", model)) for table in tables]
    return (
        f"| {model} | {seconds[0]:.2f} s | {seconds[1]:.2f} s | {seconds[1] / seconds[0]:.1f}× "
        f"| {memory[0]:.0f} MB | {memory[1]:.0f} MB | {memory[1] / memory[0]:.1f}× |"
    )


def report(binary: Path) -> None:
    """Prints both tables in Markdown."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("| Effective draws per CPU second | mib-tui | NumPyro NUTS | Ratio | For the means |")
        print("|---|---|---|---|---|")
        print(compare(binary, "anes96", ROOT / "assets/data/anes96.csv"))
        print(compare(binary, "1,000 × 25", write_table(folder / "design.csv", 1_000, 25)))
        few, many = (f"{rows:,} rows" for rows in GROWTH_ROWS)
        print(f"\n| `fit`, {GROWTH_PREDICTORS} predictors", end=" ")
        print(f"| CPU, {few} | CPU, {many} | Ratio | Memory, {few} | Memory, {many} | Ratio |")
        print("|---|---|---|---|---|---|---|")
        tables = [write_table(folder / f"{n}.csv", n, GROWTH_PREDICTORS) for n in GROWTH_ROWS]
        for model in ("logistic", "linear"):
            print(growth(binary, model, tables))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    report(Path(sys.argv[1]).resolve())
