"""The commands for which people wait, beside another build of mib-tui and beside NumPyro.

`MIB_TUI_PEER` names the other build, such as the last release. Each side keeps its least CPU time.
NumPyro runs what `fit` would fall back on, four chains of NUTS with 1,000 draws each. It is timed
with its warm-up and without its compilation, and its means must agree with those of `fit`.
"""

import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import jax
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import NUTS

from product import BINARY, children_cpu_seconds, execute, print_table

LEAST_ROUNDS = 2
# A short command is the noisiest, so its rounds go on until they have taken this many CPU seconds.
LEAST_SECONDS = 40
MOST_ROUNDS = 10
ROWS = 20_000
CHAINS = 4
NUTS_DRAWS = 1_000
REGRESSION = """const d = 2
param b[d] ~ normal(0, 1)
param intercept ~ normal(0, 2)
input x[d]
"""
MODELS = {
    "poisson": REGRESSION + "model y ~ poisson_log(intercept + dot(b, x))",
    "negative_binomial": REGRESSION
    + "param phi ~ gamma(2, 0.1)\nmodel y ~ neg_binomial_2(exp(intercept + dot(b, x)), phi)",
    "mixture": """param w ~ beta(2, 2)
param low ~ normal(-1, 2)
param high ~ normal(1, 2)
param sigma ~ lognormal(0, 1)
model y ~ mixture(w, normal(low, sigma), normal(high, sigma))""",
}
NEGATIVE_BINOMIAL = "fit counts.csv --model negative_binomial.model"
COMMANDS = {
    "`temper`, Poisson regression, 20,000 rows": "temper counts.csv --model poisson.model",
    "`fit`, negative binomial regression, 20,000 rows": NEGATIVE_BINOMIAL,
    "`fit`, two normal laws mixed, 100 rows": "fit mixed.csv --model mixture.model",
    "`plot --view map --model logistic --set d=100`": "plot --view map --model logistic "
    "--set d=100 --format csv -o -",
}


def write_inputs() -> None:
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, 2))
    counts = random.negative_binomial(4, 4 / (4 + np.exp(1 + x @ [0.5, -0.3])))
    mixed = random.normal(np.where(random.random(100) < 0.4, -1.5, 1.5))
    tables = [("counts", "x1,x2,y", np.column_stack([x, counts])), ("mixed", "y", mixed)]
    for name, header, cells in tables:
        np.savetxt(f"{name}.csv", cells, fmt="%.6g", delimiter=",", header=header, comments="")
    for name, text in MODELS.items():
        Path(f"{name}.model").write_text(text)


def cpu_seconds(binary: Path, arguments: str) -> float:
    before = children_cpu_seconds()
    subprocess.run([binary, *arguments.split()], check=True, capture_output=True)
    return children_cpu_seconds() - before


def numpyro_seconds() -> float:
    cells = jax.numpy.asarray(np.loadtxt("counts.csv", delimiter=",", skiprows=1))

    def model() -> None:
        b = numpyro.sample("b", distributions.Normal().expand([2]))
        intercept = numpyro.sample("intercept", distributions.Normal(0, 2))
        phi = numpyro.sample("phi", distributions.Gamma(2, 0.1))
        mean = jax.numpy.exp(intercept + cells[:, :2] @ b)
        numpyro.sample("y", distributions.NegativeBinomial2(mean, phi), obs=cells[:, 2])

    kernel = NUTS(model)

    def step(state: NUTS, _: None) -> tuple[NUTS, jax.Array]:
        state = kernel.sample(state, (), {})
        return state, state.z["b"]

    starts = [kernel.init(jax.random.PRNGKey(k), NUTS_DRAWS, None, (), {}) for k in range(CHAINS)]
    chain = jax.jit(lambda start: jax.lax.scan(step, start, length=2 * NUTS_DRAWS)[1])
    compiled = chain.lower(starts[0]).compile()
    started = time.process_time()
    draws = np.concatenate([np.asarray(compiled(start))[NUTS_DRAWS:] for start in starts])
    seconds = time.process_time() - started
    ours = [float(row["mean"]) for row in execute(NEGATIVE_BINOMIAL).rows[:2]]
    if np.any(np.abs(ours - draws.mean(axis=0)) > 0.2 * draws.std(axis=0)):
        raise SystemExit(f"mib-tui gives {ours}, but NumPyro gives {draws.mean(axis=0)}")
    return seconds


def compare(name: str, arguments: str, builds: list[Path]) -> list[str]:
    rounds: list[list[float]] = []
    while len(rounds) < (MOST_ROUNDS if np.sum(rounds) < LEAST_SECONDS else LEAST_ROUNDS):
        rounds.append([cpu_seconds(build, arguments) for build in builds])
    ours, *others = np.min(rounds, axis=0)
    peers = [others[0] if others else None]
    peers.append(numpyro_seconds() if arguments == NEGATIVE_BINOMIAL else None)
    cells = [f"{peer:.1f} (**{peer / ours:.1f}×**)" if peer else "–" for peer in peers]
    return [name, f"{ours:.1f}", *cells]


def report() -> None:
    other = os.environ.get("MIB_TUI_PEER")
    builds = [BINARY, Path(other).resolve()] if other else [BINARY]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_inputs()
        print_table(
            ["CPU seconds", "mib-tui", "The other build", "NumPyro"],
            (compare(name, arguments, builds) for name, arguments in COMMANDS.items()),
        )
