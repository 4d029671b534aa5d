"""The bounds, from their formulas in docs/theory.md."""

import math
from collections.abc import Callable

from scipy.optimize import minimize_scalar

Settings = dict[str, float]
Values = dict[str, float]
Function = Callable[[float], float]


def order(settings: Settings) -> float:
    return settings.get("order") or settings["alpha"]


def with_bounds(values: Values, a: float, n: int) -> Values:
    """`values`, and each bound of the form (a·fit + price)/(1−a) whose terms are among them."""
    forms = {
        "bound_mi": ("llr", "mi", n),
        "bound_pac_bayes": ("llr", "kl_prior", n),
        "bound_individual": ("llr", "mi_one", 1),
        "bound_excess": ("excess_llr", "mi", n),
    }
    for name, (fit, price, divisor) in forms.items():
        if fit in values and price in values:
            values[name] = (a * values[fit] + values[price] / divisor) / (1 - a)
    if "kl" in values and "mi" in values:
        values["conjecture_lhs"] = abs(values["kl"] - values["llr"])
        values["conjecture_rhs"] = math.sqrt(values["mi"] / (2 * n))
    return values


def least(function: Function, low: float, high: float) -> float:
    inside = minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-12})
    return float(min(inside.fun, function(low)))


def localised(psi_family: Function, psi_renyi: Function, alpha: float, n: int) -> Values:
    """B(0), and the least B(β) by Brent's method."""
    paid = psi_family(n * alpha)

    def bound(beta: float) -> float:
        return (paid - psi_renyi(n * beta)) / (n * (1 - alpha - beta))

    return {"bound_oracle": bound(0), "bound_localised": least(bound, 0, 1 - alpha - 1e-9)}
