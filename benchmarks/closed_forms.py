"""Thresholds in closed form for common pairs of classes: infogap beside stock sympy, on the same densities.

Stock sympy is given the density, integrates it, and calls `solve` on each threshold's equation.
"""

import argparse
import statistics
import time
from unittest.mock import patch

import sympy as sp

from infogap.api.closed_forms import closed_forms
from infogap.core import worker
from infogap.core.language.rewriting import without_atoms
from infogap.derive.notation import P, eps_c, lambda1, lambda2, theta, x
from infogap.derive.paper.explicit import THRESHOLDS
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.errors import Undecided
from infogap.numeric.functions.checking import proved_threshold

# Two members of one family; # stands for the number of the class.
FAMILIES = """normal(m#, s); lognormal(m#, s); laplace(m#, s); logistic(m#, s); cauchy(m#, s);
student_t(n, m#, s); gumbel(m#, s); uniform(m#, m# + w); triangular(m# - w, m#, m# + w);
generalised_normal(k, m#, s); skew_normal(k, m#, s); 0.7*normal(m#, s) + 0.3*normal(m# + d, s);
chi_squared(k#); pareto(k#, s); beta(a#, b); kumaraswamy(a, b#); gompertz(k#, s); rice(n#, s);
exponential(r#); gamma(k, s#); erlang(3, r#); weibull(k, s#); rayleigh(s#); maxwell(s#); nakagami(m, w#);
lomax(k, s#); frechet(k, s#); log_logistic(k, s#); inverse_gamma(k, s#); inverse_gaussian(m#, k);
levy(m, s#); burr_xii(c, k, s#); half_normal(s#); normal(m#, s#)"""
PAIRS = [tuple(text.strip().replace("#", number) for number in "12") for text in FAMILIES.split(";")]
LAMBERT_PAIRS = [
    ("gamma(k1, s1)", "gamma(k2, s2)"),
    ("exponential(r)", "uniform(0, w)"),
    ("exponential(r)", "erlang(2, r)"),
]


def ours(setting: Setting) -> tuple[list[str | None], int, float]:
    """The statuses, the number of time-outs, and the seconds that went to proofs."""
    call, proving = worker.call, 0.0

    def timed(function, *arguments, **options):
        nonlocal proving
        start = time.perf_counter()
        try:
            return call(function, *arguments, **options)
        finally:
            proving += (time.perf_counter() - start) * (function is proved_threshold)

    with patch.object(worker, "call", timed):
        forms = closed_forms(setting)
    return list(map(forms.status.get, THRESHOLDS)), forms.export().count("in the time allowed"), proving


def stock_sympy(setting: Setting, seconds: float) -> tuple[list[bool], int, float]:
    """Any root counts, on whatever branch, and whether or not it is one of several."""
    timeouts = 0

    def attempt(function, *arguments):
        nonlocal timeouts
        try:
            return worker.call(function, *arguments, seconds=seconds)
        except Undecided:
            timeouts += 1
        except Exception:  # sympy gives up in many ways
            pass
        return None

    laws = (setting.class1, setting.class2)
    first, second = (without_atoms(_inside(law.at(x).pdf)) for law in laws)
    u, v = lambda1 * first.subs(x, theta), lambda2 * second.subs(x, theta)
    equations = [P * u - (1 - P) * v, None, None]
    above = attempt(sp.integrate, first, (x, theta, laws[0].support[1]))
    below = None if above is None else attempt(sp.integrate, second, (x, laws[1].support[0], theta))
    if below is not None and not (above + below).has(sp.Integral):
        a, b = lambda1 * above, lambda2 * below
        equations[1:] = a - b, v * (a - eps_c) + u * (b - eps_c)
    return [zero is not None and bool(attempt(sp.solve, zero, theta)) for zero in equations], timeouts, 0.0


def _inside(density: sp.Expr) -> sp.Expr:
    """Without the zeros outside the support, which only hinder sympy."""
    if not isinstance(density, sp.Piecewise):
        return density
    *first, last = (case for case in density.args if case.expr != 0)
    return sp.Piecewise(*first, (last.expr, True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each call of stock sympy; 0 skips it")
    seconds = parser.parse_args().seconds
    solvers = {"infogap": ours, "sympy": lambda setting: stock_sympy(setting, seconds)}
    solvers = solvers if seconds else {"infogap": ours}
    ours(Setting(*read_laws(["normal(0, 1)", "normal(1, 1)"])[0]))  # starts the worker
    print(
        f"{'':50}"
        + "".join(f"{name:>18}" for name in solvers)
        + "   (Bayes, limiting, robust; capital if proved)"
    )
    for title, pairs in (("pairs of one family", PAIRS), ("Lambert W pairs", LAMBERT_PAIRS)):
        results = {name: [] for name in solvers}
        for pair in pairs:
            setting, cells = Setting(*read_laws(pair)[0]), []
            for name, solve in solvers.items():
                start = time.perf_counter()
                found, timeouts, proving = solve(setting)
                results[name].append(
                    (found, timeouts, elapsed := time.perf_counter() - start, elapsed - proving)
                )
                marks = "".join(
                    mark if status == "proved" else mark.lower() if status else "-"
                    for mark, status in zip("BLR", found, strict=True)
                )
                cells.append(f"{marks} {elapsed:6.2f} s".rjust(18))
            print(f"{' vs '.join(pair):50.49}" + "".join(cells), flush=True)
        for name, rows in results.items():
            found, timeouts, times, searches = zip(*rows, strict=True)
            bayes, limiting, robust = (
                f"{sum(map(bool, column))} ({column.count('proved')} proved)"
                for column in zip(*found, strict=True)
            )
            print(
                f"{name}, {len(pairs)} {title}: {bayes} Bayes, {limiting} limiting, {robust} robust; "
                f"median {statistics.median(times):.2f} s "
                f"({statistics.median(searches):.2f} s without proofs), slowest {max(times):.2f} s, "
                f"{sum(timeouts)} time-outs"
            )


if __name__ == "__main__":
    main()
