"""The vocabulary of the claims: the paper's definitions, hypothesis H, and the examples that satisfy it."""

import sympy as sp
from sympy import Basic, Expr, Function, Lambda, Rational, symbols
from sympy.logic.boolalg import Boolean

from infogap.core.language.aggregates import Over, Supremum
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
    largest,
    low,
    ordered,
    plain,
    rebuilt,
    replaced,
    rising,
    substitute,
    total,
    x,
)
from infogap.core.language.rewriting import transformed
from infogap.derive import notation
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch
from infogap.proofs.checker.claims import Example
from infogap.proofs.checker.facts import is_tail
from infogap.proofs.checker.notation import in_words, text
from infogap.proofs.paper import printed

a, b, u, v, w, c, P, Q, P1 = symbols("a b u v w eps_c P Q P1", real=True)
p1, p2, lambda1, lambda2, alpha = symbols("p1 p2 lambda1 lambda2 alpha", real=True)
rho = symbols("rho", real=True)  # α·w: how far the prior may move
top = symbols("Q_top", real=True)  # a prior beyond Q
s, t, z, theta, theta1, theta2 = symbols("s t z theta theta1 theta2", real=True)
theta_b, theta_l, theta_rs = symbols("theta_b theta_l theta_rs", real=True)

# ε1, ε2, p1 and p2 as functions of the threshold.
A, B, D1, D2 = (Function(name, real=True) for name in ("a", "b", "p1", "p2"))


def U(point: Expr) -> Expr:
    return lambda1 * D1(point)


def V(point: Expr) -> Expr:
    return lambda2 * D2(point)


def fractional(formula: Basic) -> Basic:
    """A derived formula under Eq. 1, in the densities and weights in which the paper prints it."""
    return substitute(plain(formula), {w: P, u: lambda1 * p1, v: lambda2 * p2})


def on_branch(name: str, branch: Branch) -> str:
    """The id of a claim that is made once for each branch."""
    return name if branch is Branch.PAPER else f"{name}-mirrored"


def risk(prior: Expr, first: Expr = a, second: Expr = b) -> Expr:
    """Eq. 2."""
    return substitute(plain(formulas.error(notation.P1)), {P1: prior, a: first, b: second})


def errors(point: Expr) -> dict[Expr, Expr]:
    return {a: A(point), b: B(point)}


def pointwise(point: Expr) -> dict[Expr, Expr]:
    return errors(point) | {p1: D1(point), p2: D2(point)}


error = abbreviation("error", (t, Q), risk(Q, A(t), B(t)), "ε(#0, #1)", r"\varepsilon(#0, #1)")
nominal = abbreviation("nominal", (t,), error(t, P), "e(#0)", "e(#0)")


def at(formula: Basic, point: Expr) -> Basic:
    """A formula in ε1, ε2 and the densities, at a threshold. Eq. 4's terms in it are written as e."""

    def folded(node: Basic, parts: list[Basic]) -> Basic:
        for sign in (1, -1) if node.is_Add else ():
            if (terms := {sign * term for term in risk(P).args}) <= set(parts):
                return sp.Add(*(part for part in parts if part not in terms), sign * nominal(point))
        return rebuilt(node, parts)

    return substitute(transformed(formula, folded, {}), pointwise(point) | {u: U(point), v: V(point)})


def stationary(point: Expr, prior: Expr) -> Boolean:
    """Eq. 17 without its denominators."""
    return equal(prior * U(point), (1 - prior) * V(point))


# Eqs. 1 and 3 as printed, but that the width w stands for P so that the other models can share them.
allowed = abbreviation(
    "allowed",
    (P1, alpha, w),
    replaced(printed.EQ1, {alpha * P: alpha * w}),
    "#0 ∈ U(#1; #2)",
    r"#0 \in U(#1; #2)",
)
adequate = abbreviation(
    "adequate",
    (c, a, b, alpha, w),
    ForAll(P1, If(allowed(P1, alpha, w), ordered(printed.EQ2, c))),
    *in_words("(#1, #2) meets #0 throughout U(#3; #4)"),
)
robustness = abbreviation(
    "robustness",
    (c, a, b, w),
    Supremum(Over(alpha, Either(equal(alpha, 0), Both(ordered(0, alpha), adequate(c, a, b, alpha, w))))),
    "α̂(#0; #1, #2; #3)",
    r"\hat\alpha(#0; #1, #2; #3)",
)
alpha_hat = abbreviation(
    "alpha_hat", (c, t), robustness(c, A(t), B(t), P), "α̂(#0, #1)", r"\hat\alpha(#0, #1)"
)

worst = abbreviation(
    "worst",
    (a, b, rho),
    substitute(plain(formulas.worst_error()), {alpha: 1, w: rho}),
    "M(#0, #1; #2)",
    r"M(#0, #1; #2)",
)
worst_at = abbreviation("worst_at", (t, rho), worst(A(t), B(t), rho), "M(#0; #1)", "M(#0; #1)")
eq8 = abbreviation("eq8", (t,), at(printed.EQ8, t), "F(#0)", "F(#0)")
linear_region = abbreviation(
    "linear_region",
    (c, t),
    rising(nominal(t), c, largest(A(t), B(t))),
    *in_words("#0 is in the linear region of #1"),
)
is_bayes = abbreviation(
    "is_bayes",
    (z, Q),
    Both(inside(z), everywhere(t, ordered(error(z, Q), error(t, Q)))),
    *in_words("#0 is a Bayes threshold of #1"),
)
is_limiting = abbreviation(
    "is_limiting", (z,), Both(inside(z), equal(A(z), B(z))), *in_words("#0 is limiting")
)
# At an end of the support one error is 0, and the other is its whole weight.
ENDS = ((lambda1, sp.S.Zero), (sp.S.Zero, lambda2))
most_robust = abbreviation(
    "most_robust",
    (z,),
    Both(
        inside(z),
        everywhere(t, ordered(alpha_hat(c, t), alpha_hat(c, z))),
        *(ordered(robustness(c, *end, P), alpha_hat(c, z)) for end in ENDS),
    ),
    *in_words("#0 is most robust"),
)


def is_density(function: Expr) -> Boolean:
    nonnegative = everywhere(t, ordered(0, substitute(function, {x: t})))
    return Both(nonnegative, Integrable(function), equal(total(function), 1))


def hypothesis(name: str, words: str, statement: Boolean) -> Boolean:
    """One that many claims share."""
    return abbreviation(name, (), statement, *in_words(words))()


H = {
    "prior": rising(0, P, 1),
    "weights": Both(rising(0, lambda1), rising(0, lambda2)),
    "densities": hypothesis(
        "densities",
        "p1 and p2 are continuous densities",
        Both(*(Both(is_density(p(x)), Continuous(p(x))) for p in (D1, D2))),
    ),
    "errors": hypothesis(
        "errors",
        "ε1 and ε2 are their errors",
        Both(is_tail(A(x), U(x), upper=True), is_tail(B(x), V(x), upper=False)),
    ),
    "positive": hypothesis(
        "positivity", "p1 and p2 are positive", everywhere(t, Both(rising(0, D1(t)), rising(0, D2(t))))
    ),
    "mlr": hypothesis(
        "rising_ratio",
        "p2/p1 rises",
        ForAll(s, t, If(rising(low, s, t, high), rising(D2(s) * D1(t), D2(t) * D1(s)))),
    ),
    "bayes": is_bayes(theta_b, P),
}
LIMITING = {"limiting": is_limiting(theta_l)}
DEMAND = {"demand": rising(nominal(theta_b), c, nominal(theta_l))}


def only(wanted: str) -> dict[str, Boolean]:
    """Some parts of H."""
    return {name: H[name] for name in wanted.split()}


def without(unwanted: str) -> dict[str, Boolean]:
    return {name: statement for name, statement in H.items() if name not in unwanted.split()}


PRIOR, WEIGHTS, SMOOTH = only("prior"), only("weights"), only("densities errors")
POSITIVE = WEIGHTS | SMOOTH | only("positive")
RISING_RATIO = POSITIVE | only("mlr")


def polynomial_pair(first: Expr, second: Expr, weight: Rational = sp.S.Half) -> Example:
    """Two densities on (0, 1), and the weight of the first error."""
    densities = sp.expand(first), sp.expand(second)
    below1, below2 = (sp.Poly(density, x).integrate().as_expr() for density in densities)
    functions = zip((A, B, D1, D2), (weight * (1 - below1), (1 - weight) * below2, *densities), strict=True)
    meanings = {name: Lambda(x, sp.expand(body)) for name, body in functions}
    problem = f"p1(x) = {text(sp.S(first))} and p2(x) = {text(sp.S(second))} on (0, 1)"
    meanings |= {low: 0, high: 1, lambda1: weight, lambda2: 1 - weight}
    return Example(meanings, problem)


def values(**given: str | int) -> dict[sp.Symbol, Rational]:
    return {sp.Symbol(name, real=True): Rational(value) for name, value in given.items()}


def fractions(listed: str) -> list[Rational]:
    return [Rational(each) for each in listed.split()]


# For these two ramps the Bayes threshold of a prior is that prior, and θl = 1/2.
RAMPS = polynomial_pair(2 - 2 * x, 2 * x).but(
    values(P="4/5", theta_b="4/5", theta_l="1/2", eps_c="3/25", theta_rs="3/5", z="3/5", Q="3/5", alpha="1/4")
    | values(theta="3/5", theta1="3/5", theta2="7/10", s="13/20", t="7/10"),
    {t: fractions("1/10 3/10 3/5 4/5"), s: fractions("1/10 7/10"), theta_l: fractions("1/2")},
)
MIRRORED_RAMPS = RAMPS.but(
    values(P="1/5", theta_b="1/5", eps_c="21/200", theta_rs="3/10", z="3/10", Q="3/10", alpha="1/2")
    | values(theta="3/10", theta1="2/5", theta2="3/10")
)
BOTH_BRANCHES = [RAMPS, MIRRORED_RAMPS]
# A bump against a flat density: the nominal error rises, falls and rises again.
BUMP = polynomial_pair(6 * x * (1 - x), 1, Rational(25, 268)).but(
    values(P="81/89", theta_b="4/5", theta_l="1/10", theta1="3/20", theta2="1/5", eps_c="89/1000"),
    {t: fractions("1/1000")},
)
