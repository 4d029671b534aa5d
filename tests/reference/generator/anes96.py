"""The logistic posterior of `vote` on the standardised anes96 table, with N(0, 1) priors.

It is found by importance sampling from a Student law around the posterior's mode.
"""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax
from scipy.stats import multivariate_t

TABLE = Path(__file__).resolve().parents[3] / "assets/data/anes96.csv"
BLOCKS, DRAWS = 100, 10_000


@cache
def moments(alpha: float) -> dict[str, tuple[float, float]]:
    """Each term's mean and standard deviation."""
    table = np.genfromtxt(TABLE, delimiter=",", names=True)
    names = [name for name in table.dtype.names or () if name != "vote"]
    columns = [(table[name] - table[name].mean()) / table[name].std() for name in names]
    design, votes = np.column_stack([*columns, np.ones(len(table))]), table["vote"]
    mode = np.zeros(design.shape[1])
    for _ in range(30):
        chances = expit(design @ mode)
        precision = alpha * (design.T * chances * (1 - chances)) @ design + np.eye(len(mode))
        mode += np.linalg.solve(precision, alpha * design.T @ (votes - chances) - mode)
    proposal = multivariate_t(mode, np.linalg.inv(precision), df=10, seed=1)
    draws, signed = proposal.rvs(BLOCKS * DRAWS), design.T * (1 - 2 * votes)
    losses = [np.logaddexp(0, block @ signed).sum(axis=1) for block in np.split(draws, BLOCKS)]
    energy = alpha * np.concatenate(losses) + (draws**2).sum(axis=1) / 2
    weights = softmax(-energy - proposal.logpdf(draws))
    means = weights @ draws
    sds = np.sqrt(weights @ (draws - means) ** 2)
    return dict(zip([*names, "intercept"], zip(means, sds, strict=True), strict=True))
