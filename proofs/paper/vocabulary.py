"""The vocabulary of the claims: symbols, abbreviations, hypothesis H, and the examples that satisfy it."""

import sympy as sp
from sympy import Basic, Expr, Function, Lambda, Rational, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import (
    Both,
    Continuous,
    Either,
    ForAll,
    If,
    Integrable,
    abbreviation,
    equal,
    everywhere,
    high,
    inside,
    low,
    ordered,
    plain,
    rising,
    substitute,
    total,
    x,
)
from infogap.derive import notation
from infogap.derive.paper import formulas
from infogap.proofs.checker.claims import Example
from infogap.proofs.checker.facts import is_tail
from infogap.proofs.checker.notation import text
from infogap.proofs.paper import printed

a, b, u, v, w, c, P, Q, P1 = symbols("a b u v w eps_c P Q P1", real=True)
p1, p2, lambda1, lambda2, alpha = symbols("p1 p2 lambda1 lambda2 alpha", real=True)
rho = symbols("rho", real=True)  # α·w: how far the prior may move
s, t, z, theta, theta1, theta2 = symbols("s t z theta theta1 theta2", real=True)
theta_b, theta_l, theta_rs = symbols("theta_b theta_l theta_rs", real=True)

# ε1, ε2, λ1·p1 and λ2·p2 as functions of the threshold.
A, B, U, V = (Function(name, real=True) for name in "abuv")


def fractional(formula: Basic) -> Basic:
    """A derived formula under Eq. 1, in the densities and weights in which the paper prints it."""
    return substitute(plain(formula), {w: P, u: lambda1 * p1, v: lambda2 * p2})


def at(formula: Basic, point: Expr) -> Basic:
    """A formula in ε1, ε2 and the densities, at a threshold."""
    values = {a: A(point), b: B(point), u: U(point), v: V(point)}
    return substitute(formula, values | {p1: U(point) / lambda1, p2: V(point) / lambda2})


def risk(prior: Expr, first: Expr = a, second: Expr = b) -> Expr:
    """Eq. 2."""
    return substitute(plain(formulas.error(notation.P1)), {P1: prior, a: first, b: second})


def stationary(point: Expr, prior: Expr) -> Boolean:
    """Eq. 17 without its denominators."""
    return equal(prior * U(point), (1 - prior) * V(point))


worst = abbreviation(
    "worst",
    (a, b, rho),
    substitute(plain(formulas.worst_error()), {alpha: 1, w: rho}),
    "M(#0, #1; #2)",
    r"M(#0, #1; #2)",
)
worst_at = abbreviation("worst_at", (t, rho), worst(A(t), B(t), rho), "M(#0; #1)", "M(#0; #1)")
error = abbreviation("error", (t, Q), at(risk(Q), t), "ε(#0, #1)", r"\varepsilon(#0, #1)")
nominal = abbreviation("nominal", (t,), error(t, P), "e(#0)", "e(#0)")
eq8 = abbreviation("eq8", (t,), at(printed.EQ8, t), "F(#0)", "F(#0)")


def meets(point: Expr, radius: Expr) -> Boolean:
    """The threshold meets the demand at every prior within `radius` of the nominal one."""
    return ordered(worst_at(point, radius), c)


is_bayes = abbreviation(
    "is_bayes",
    (z, Q),
    Both(inside(z), everywhere(t, ordered(error(z, Q), error(t, Q)))),
    "Bayes(#0, #1)",
    r"\mathrm{Bayes}(#0, #1)",
)
# At an end of the support one error is 0, and the other is its whole weight.
ENDS = ((total(U(x)), sp.S.Zero), (sp.S.Zero, total(V(x))))
_rival = Either(Both(inside(t), meets(t, rho)), *(ordered(worst(*end, rho), c) for end in ENDS))
most_robust = abbreviation(
    "most_robust",
    (z,),
    Both(inside(z), ForAll(t, rho, If(Both(ordered(0, rho), _rival), meets(z, rho)))),
    "MostRobust(#0)",
    r"\mathrm{MostRobust}(#0)",
)
reaches = abbreviation(
    "reaches",
    (z, s),
    Both(ordered(0, s), meets(z, s), ForAll(rho, If(Both(ordered(0, rho), meets(z, rho)), ordered(rho, s)))),
    "Reach(#0, #1)",
    r"\mathrm{Reach}(#0, #1)",
)

H = {
    "prior": rising(0, P, 1),
    "error1": is_tail(A(x), U(x), upper=True),
    "error2": is_tail(B(x), V(x), upper=False),
    "integrable": Both(Integrable(U(x)), Integrable(V(x))),
    "continuous": Both(Continuous(U(x)), Continuous(V(x))),
    "positive": everywhere(t, Both(rising(0, U(t)), rising(0, V(t)))),
    "mlr": ForAll(s, t, If(rising(low, s, t, high), rising(V(s) * U(t), V(t) * U(s)))),
    "bayes": is_bayes(theta_b, P),
    "limiting": Both(inside(theta_l), equal(A(theta_l), B(theta_l))),
}
DEMAND = {"demand": rising(nominal(theta_b), c, nominal(theta_l))}


def only(wanted: str) -> dict[str, Boolean]:
    """Some parts of H."""
    return {name: H[name] for name in wanted.split()}


def without(unwanted: str) -> dict[str, Boolean]:
    return {name: statement for name, statement in H.items() if name not in unwanted.split()}


SMOOTH = only("error1 error2 continuous")
RISING_RATIO = only("error1 error2 continuous positive mlr")


def polynomial_pair(first: Expr, second: Expr, weight: Rational = sp.S.Half) -> Example:
    """Two densities on (0, 1), and the weight of the first error."""
    densities = weight * sp.S(first), (1 - weight) * sp.S(second)
    below1, below2 = (sp.Poly(density, x).integrate().as_expr() for density in densities)
    functions = zip((A, B, U, V), (weight - below1, below2, *densities), strict=True)
    meanings = {name: Lambda(x, sp.expand(body)) for name, body in functions}
    problem = f"p1(x) = {text(sp.S(first))} and p2(x) = {text(sp.S(second))} on (0, 1)"
    meanings |= {low: 0, high: 1, lambda1: weight, lambda2: 1 - weight}
    return Example(meanings, f"{problem}, weights {weight} and {1 - weight}")


def values(**given: str | int) -> dict[sp.Symbol, Rational]:
    return {sp.Symbol(name, real=True): Rational(value) for name, value in given.items()}


def fractions(listed: str) -> list[Rational]:
    return [Rational(each) for each in listed.split()]


# For these two ramps the Bayes threshold of a prior is that prior, and θl = 1/2.
RAMPS = polynomial_pair(2 - 2 * x, 2 * x).but(
    values(P="4/5", theta_b="4/5", theta_l="1/2", eps_c="3/25", theta_rs="3/5", z="3/5", Q="3/5", alpha="1/4")
    | values(theta1="3/5", theta2="7/10", s="13/20", t="7/10"),
    {t: fractions("1/10 3/10 3/5 4/5"), s: fractions("1/10 7/10"), rho: fractions("0 1/5 1/2")},
)
MIRRORED_RAMPS = RAMPS.but(
    values(P="1/5", theta_b="1/5", eps_c="21/200", theta_rs="3/10", z="3/10", Q="3/10", alpha="1/2")
    | values(theta1="2/5", theta2="3/10")
)
# A bump against a flat density: the nominal error rises, falls and rises again.
BUMP = polynomial_pair(6 * x * (1 - x), 1, Rational(25, 268)).but(
    values(P="81/89", theta_b="4/5", theta_l="1/10", theta1="3/20", theta2="1/5", eps_c="89/1000"),
    {t: fractions("1/1000"), rho: fractions("1/25")},
)
