"""The linear-Gaussian models, by dense matrix algebra with no use of their symmetries.

One observation has precision A, and the prior is N(0, Λ). Over datasets the posterior's mean is
N(θ₀ + b, C), and its covariance is Q.
"""

import math

import numpy as np
from numpy.linalg import inv
from numpy.typing import NDArray
from scipy.stats import entropy, norm

from bounds import Function, Settings, Values, least, localised, order, with_bounds

Array = NDArray[np.float64]


def log_det(matrix: Array) -> float:
    return float(np.linalg.slogdet(matrix)[1])


def definition(model: str, settings: Settings) -> tuple[Array, Array, Array]:
    """A, Λ and θ₀."""
    j = np.arange(1.0, settings["d"] + 1)
    decay = j ** -(settings["smoothness"] + 0.5) if model == "sequence" else np.ones_like(j)
    noise = settings.get("noise_var", 1) * settings.get("corr", 0.0) ** abs(j[:, None] - j)
    prior = np.diag(settings.get("prior_var", 1) * decay**2)
    return np.asarray(inv(noise)), prior, settings.get("theta0", 1) * decay


def supremum(function: Function, limit: float) -> float:
    """Over t > 0: the best of a grid in log t, refined, or else the limit as t → ∞."""
    best = max(np.arange(-10.0, 21.0), key=lambda log_t: function(math.exp(log_t)))
    return max(limit, -least(lambda log_t: -function(math.exp(log_t)), best - 1, best + 1))


def rates(model: str, is_mean_field: bool, settings: Settings, n: int) -> Values:
    A, prior, truth = definition(model, settings)
    alpha, d, prior_precision = settings["alpha"], len(truth), inv(prior)

    def psi(t: float) -> float:
        pull = t * truth @ A @ np.linalg.solve(np.eye(d) + t * prior @ A, truth)
        return 0.5 * float(log_det(np.eye(d) + t * prior @ A) + pull)

    def diagonal_gap(matrix: Array) -> float:
        return 0.5 * float(np.log(matrix.diagonal()).sum() - log_det(matrix))

    def psi_family(t: float) -> float:
        return psi(t) + is_mean_field * diagonal_gap(t * A + prior_precision)

    def local_dimension(t: float) -> float:
        covariance = inv(t * A + prior_precision)
        bias = covariance @ prior_precision @ truth
        return 0.5 * t * float(bias @ A @ bias + np.sum(A * covariance))

    if is_mean_field:
        name, limit = "d_variational", d / 2 * math.log(2) + diagonal_gap(A)
        dimension = supremum(lambda t: psi_family(2 * t) - psi(t), limit)
    else:
        name, dimension = "d_prior", supremum(local_dimension, d / 2)
    explicit = settings.get("noise_var", 1) * (4 * d + truth @ truth / (2 * prior[0, 0]))
    return localised(psi_family, lambda t: psi(alpha * t), alpha, n) | {
        "c_alpha": 1 / alpha,
        name: dimension,
        "bound_rate": alpha * (2 / (alpha * (1 - alpha))) ** 2 * dimension / n,
        "bound_gaussian": explicit / (alpha * (1 - alpha) ** 2 * n),
    }


def values(model: str, estimator: str, settings: Settings, n: int) -> Values:
    A, prior, truth = definition(model, settings)
    a, phi, d = order(settings), settings.get("dispersion", 1), len(truth)
    is_mle = estimator == "mle"
    alpha, prior_precision = (1.0, 0 * prior) if is_mle else (settings["alpha"], inv(prior))
    P = n * alpha * A + prior_precision
    V = inv(P)
    b, C = -V @ prior_precision @ truth, phi * n * alpha**2 * V @ A @ V
    Q = {"tempered": V, "mean-field": np.diag(1 / P.diagonal()), "mle": 0 * V}[estimator]
    T, G = C + Q, np.eye(d) + (C + Q) @ A / 4
    excess, floor = 0.5 * (b @ A @ b + np.trace(A @ T)), d * (phi - 1 - math.log(phi)) / 2
    excess_llr, u = excess - alpha * phi * np.trace(V @ A), a * phi + 1 - a
    found = {
        "sq_error": b @ b + np.trace(T),
        "kl": floor + excess,
        "llr": floor + excess_llr,
        "renyi": a * excess / u + d * (math.log(phi) / 2 - math.log(phi / u) / (2 * (1 - a))),
        "hellinger2": -math.expm1(-log_det(G) / 2 - b @ A @ inv(G) @ b / 8),
        "mi_one": -0.5 * np.log1p(-np.linalg.eigvals(inv(T) @ C).real / n).sum(),
        "kl_floor": floor,
        "excess_kl": excess,
        "excess_llr": excess_llr,
        "excess_renyi": a * (1 - a * phi) / (1 - a) * excess,
        "safe_alpha": 1 / phi,
    }
    if not is_mle:
        mean, centre = truth + b, norm(b[0], math.sqrt(C[0, 0]))
        reach = norm.ppf(0.975) * math.sqrt(Q[0, 0])
        found["mi"] = 0.5 * (log_det(T) - log_det(Q))
        moved = np.trace(prior_precision @ T) + mean @ prior_precision @ mean - d
        found["kl_prior"] = 0.5 * (moved + log_det(prior) - log_det(Q))
        found["coverage"] = centre.cdf(reach) - centre.cdf(-reach)
        found |= rates(model, estimator == "mean-field", settings, n)
    return with_bounds(found, a, n)


def on_a_cover(settings: Settings, n: int) -> Values:
    """`net-mle`: each coordinate is the centre of the cell that holds its sample mean."""
    a, d, cells = order(settings), settings["d"], int(settings["cells"])
    edges = np.linspace(-1, 1, cells + 1) * settings["radius"] - settings["theta0"]
    errors = (edges[:-1] + edges[1:]) / 2
    edges[[0, -1]] = -np.inf, np.inf
    sample_mean = norm(0, n**-0.5)
    chances = np.diff(sample_mean.cdf(edges))
    # E[(X̄ − θ₀); X̄ in the cell].
    partial_means = -np.diff(sample_mean.pdf(edges)) / n
    kl, log_cover = d * chances @ errors**2 / 2, d * math.log(cells)
    found = {
        "sq_error": 2 * kl,
        "kl": kl,
        "renyi": a * kl,
        "llr": kl - d * partial_means @ errors,
        "hellinger2": 1 - (chances @ np.exp(-(errors**2) / 8)) ** d,
        "mi": d * entropy(chances),
        "log_cover": log_cover,
        "bound_cover": (a * d * min(errors**2) / 2 + log_cover / n) / (1 - a),
    }
    return with_bounds(found, a, n)
