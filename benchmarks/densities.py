"""Closed tails of typed densities with symbolic parameters: infogap beside stock `sympy.integrate`.

Stock sympy is asked for the mass and for the integral from a point upwards. Its answer counts if no
integral is left and the ratio of the two agrees with quadrature at sample parameters.
"""

import argparse
import statistics
import time

import mpmath
import sympy as sp

from infogap.core import worker
from infogap.core.language.atoms import unfold
from infogap.core.language.syntax import parse
from infogap.core.reading import expression
from infogap.derive.notation import x
from infogap.derive.reading import law, symbols_of
from infogap.errors import Undecided

HALF_LINE = {
    "generalised gamma": "x^(a-1)*exp(-(x/s)^k)",
    "Lindley": "(1+x)*exp(-a*x)",
    "power Lindley": "(1+x^k)*x^(k-1)*exp(-a*x^k)",
    "inverse Lindley": "(1+x)/x^3*exp(-a/x)",
    "generalised Lindley": "(1+x)*exp(-b*x)*(1-(1+b+b*x)/(1+b)*exp(-b*x))^(a-1)",
    "exponentiated Weibull": "x^(k-1)*exp(-(x/s)^k)*(1-exp(-(x/s)^k))^(a-1)",
    "modified Weibull": "(k+b*x)*x^(k-1)*exp(b*x-a*x^k*exp(b*x))",
    "Dagum": "(x/s)^(a*k)/(x*((x/s)^k+1)^(a+1))",
    "generalised beta II": "x^(a*k-1)/(1+(x/s)^k)^(a+b)",
    "Marshall-Olkin": "exp(-x/s)/(1-(1-a)*exp(-x/s))^2",
    "decimal powers": "x^1.5*exp(-(x/s)^2.5)",
    "linear failure rate": "(a+b*x)*exp(-a*x-b*x^2/2)",
    "Chen": "x^(b-1)*exp(x^b)*exp(a*(1-exp(x^b)))",
    "Nadarajah-Haghighi": "(1+b*x)^(a-1)*exp(1-(1+b*x)^a)",
    "Gompertz-Makeham": "(a+b*exp(s*x))*exp(-a*x-b/s*(exp(s*x)-1))",
    "beta exponential": "exp(-b*k*x)*(1-exp(-k*x))^(a-1)",
    "inverse Gaussian": "x^(-3/2)*exp(-a*(x-b)^2/(2*b^2*x))",
    "Birnbaum-Saunders": "(sqrt(x/b)+sqrt(b/x))/x*exp(-(x/b+b/x-2)/(2*a^2))",
}
REAL_LINE = {
    "polynomial Laplace": "(1+abs(x-m)/s)*exp(-abs(x-m)/s)",
    "stretched exponential": "exp(-abs((x-m)/s)^k)",
    "split normal": "piecewise(exp(-(x-m)^2/(2*a^2)), x < m, exp(-(x-m)^2/(2*b^2)))",
    "quartic": "exp(-(x-m)^4/s^4)",
    "hyperbolic secant": "1/cosh((x-m)/s)",
    "generalised logistic": "exp(-(x-m)/s)/(1+exp(-(x-m)/s))^(a+1)",
}
VALUES = {"a": "17/10", "b": "13/10", "k": "23/10", "s": "6/5", "m": "3/10"}


def without_atoms(formula, low, truth, seconds):
    """The verdict on stock sympy, and its time."""
    point = sp.Symbol("y", positive=True) if low == 0 else sp.Symbol("y", real=True)
    values = {s: sp.Rational(VALUES[s.name]) for s in formula.free_symbols - {x}}
    worker.call(sp.integrate, x, x)  # so that starting a worker is not counted
    start = time.perf_counter()
    try:
        with worker.deadline(seconds):
            mass, tail = (worker.call(sp.integrate, formula, (x, end, sp.oo)) for end in (low, point))
            spent = time.perf_counter() - start
            if (tail / mass).subs(values).has(sp.Integral):
                return "open", spent
            value = worker.call(sp.N, (tail / mass).subs({**values, point: sp.S.Half}))
            return "closed" if abs(complex(value) / truth - 1) < 1e-9 else "wrong", spent
    except Undecided:
        return "timed out", seconds
    except Exception:
        return "failed", time.perf_counter() - start


def by_quadrature(formula, low):
    """The upper tail at 1/2."""
    values = {s: sp.Rational(VALUES[s.name]) for s in formula.free_symbols - {x}}
    density = sp.lambdify(x, formula.subs(values), "mpmath")
    is_doubly_exponential = any(call.args[0].has(sp.exp) for call in formula.atoms(sp.exp))
    top = 9 if is_doubly_exponential else mpmath.inf  # mpmath cannot hold exp(−exp(x)) far out
    below = mpmath.quad(density, [-mpmath.inf, -3, 0.3, 0.5] if low else [0, 0.5])
    above = mpmath.quad(density, [0.5, 2, 5, top])
    return float(abs(above / (below + above)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="what stock sympy is given for a density")
    seconds = parser.parse_args().seconds
    rows = []
    for name, text in {**HALF_LINE, **REAL_LINE}.items():
        low = sp.S.Zero if name in HALF_LINE else -sp.oo
        tree = parse(f"pdf({text}, {low}, inf)")
        symbols = symbols_of([tree], [] if low == 0 else ["m"])
        law(parse(f"pdf(x^{len(rows)}, 0, 1)"), {})  # so that starting a worker is not counted
        start = time.perf_counter()
        ours = law(tree, symbols)
        spent = time.perf_counter() - start
        formula = expression(parse(text), {**symbols, "x": x})
        truth = by_quadrature(formula, low)
        tail = unfold(ours.at(sp.S.Half).sf.subs({s: sp.Rational(VALUES[n]) for n, s in symbols.items()}))
        verdict = (
            "open" if ours.needs_quadrature else "closed" if abs(tail.n() / truth - 1) < 1e-9 else "wrong"
        )
        rows.append((verdict, spent, *without_atoms(formula, low, truth, seconds)))
        print("{:<24} infogap {:<7}{:6.2f} s   sympy {:<10}{:6.2f} s".format(name, *rows[-1]), flush=True)
    for who, column in (("infogap", 0), ("sympy", 2)):
        closed, median = (
            sum(r[column] == "closed" for r in rows),
            statistics.median(r[column + 1] for r in rows),
        )
        print(f"{who}: {closed} of {len(rows)} closed, median {median:.2f} s")


if __name__ == "__main__":
    main()
