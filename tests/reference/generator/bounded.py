"""`erm` among equally good predictors, from the law of the least of M binomial counts."""

import math

import numpy as np
from scipy.stats import binom

from bounds import Settings, Values


def values(settings: Settings, n: int) -> Values:
    size, risk = int(settings["predictors"]), settings["best_risk"]
    counts, ties = np.arange(n + 1), np.arange(1, size + 1)[:, None]
    at, above = binom.pmf(counts, n, risk), binom.sf(counts, n, risk)
    ways = np.array([[math.comb(size, tie)] for tie in range(1, size + 1)])
    # The chance that exactly `ties` predictors share the least count.
    chances = ways * at**ties * above ** (size - ties)
    train_risk = (chances * counts).sum() / n
    mi = (chances * np.log(size / ties)).sum()
    return {
        "risk": risk,
        "train_risk": train_risk,
        "gen_gap": risk - train_risk,
        "mi": mi,
        "bound_gen": math.sqrt(mi / (2 * n)),
        "bound_gen_finite": math.sqrt(math.log(size) / (2 * n)),
    }
