"""θrs as a series about θl, reverted once for all densities.

With h = θ − θl, let the densities be p1(θl)·(1 + Σ U_k·h^k) and p2(θl)·(1 + Σ V_k·h^k). The operating curve
is then e(θl) − c = D·h²·(1 + Σ A_k·h^k), and Lagrange's formula gives h in powers of z = ±√((e(θl) − c)/D).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy as sp
from sympy import Expr, Symbol
from sympy.utilities.iterables import partitions

from infogap.core.language.atoms import unfold
from infogap.core.language.rewriting import filled, without_atoms
from infogap.derive.notation import eps_c, x
from infogap.derive.paper.formulas import cases_of
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided

MAX_ORDER = 8  # written out in full, each order is about three times as long as the last
_WORTH_NAMING, _WORTH_FACTORING = 7, 400  # operations: at least, and at most
_INLINE = 4  # the last order whose coefficient is short enough to go without a name

# No symbol of the user's begins with an underscore.
theta_l, eps_l = sp.symbols("_theta_l _eps_l", real=True)
_z, _q, _u, _v, _D = sp.symbols("_z _q _u _v _D", real=True)


@dataclass(frozen=True)
class Series:
    order: int
    terms: tuple[Expr, ...]  # θl, and then one for each power of z
    where: tuple[tuple[Symbol, Expr], ...]  # each uses only those before it
    numbers: tuple[str, ...] = ()  # θl and its error, rounded, where the setting fixes them

    def written_out(self, names: dict[Symbol, Expr]) -> Expr:
        """With no auxiliary left, and with `names` for θl and its error."""
        known = dict(names)
        for symbol, meaning in self.where:
            known[symbol] = filled(meaning, known)
        return sp.Add(*(filled(term, known) for term in self.terms))


def series(setting: Setting, densities: tuple[Expr, Expr], order: int) -> Series:
    """Through s^order, from the two densities as formulas in x that hold around θl."""
    first, second = (_without_zeros(unfold(density, only_elementary=True)) for density in densities)
    own = dict([*_ratios(first, "U", "E", order), *_ratios(second, "V", "F", order)])
    if own[_named("U", 1)] == own[_named("V", 1)]:
        raise Undecided("p2/p1 is constant where both classes have a density")
    where = [(_u, setting.weights[0] * first), (_v, setting.weights[1] * second), *own.items()]
    where = [(symbol, without_atoms(filled(meaning, {x: theta_l}))) for symbol, meaning in where]
    # θb lies above θl if the nominal error falls there, which is if P exceeds the worst prior q.
    root = sp.Pow((eps_l - eps_c) / _D, sp.S.Half, evaluate=False)
    where += [*_curve(order), (_z, sp.sign(setting.prior - _q, evaluate=False) * root)]
    where += [(_named("C", k), _reverted(k)) for k in range(_INLINE + 1, order + 1)]
    terms = (
        (_named("C", k) if k > _INLINE else sp.together(_reverted(k))) * _z**k for k in range(1, order + 1)
    )
    return Series(order, (theta_l, *terms), tuple(where))


def _named(letter: str, index: int) -> Expr:
    return Symbol(f"_{letter}{index}", real=True) if index else sp.S.One


@cache
def _curve(order: int) -> tuple[tuple[Symbol, Expr], ...]:
    """D and the A_k. By Eq. 8, e(θl) − c = (v·∫u − u·∫v)/(u + v), with the integrals taken from θl."""

    def numerator(power: int) -> Expr:
        pairs = ((i, power - 1 - i) for i in range(power // 2))
        return sp.Add(*(sp.Rational(j - i, (i + 1) * (j + 1)) * _cross(i, j) for i, j in pairs))

    found = [(_q, _v / (_u + _v)), (_D, sp.Mul(sp.S.Half, _q, _u, _cross(0, 1)))]
    found += [(_named("G", k), (1 - _q) * _named("U", k) + _q * _named("V", k)) for k in range(1, order)]
    for k in range(1, order):
        known = sp.Add(*(_named("G", j) * _named("A", k - j) for j in range(1, k + 1)))
        found.append((_named("A", k), sp.factor_terms(2 * numerator(k + 2)) / _cross(0, 1) - known))
    return tuple(found)


def _cross(i: int, j: int) -> Expr:
    return _named("U", i) * _named("V", j) - _named("U", j) * _named("V", i)


@cache
def _reverted(power: int) -> Expr:
    """The coefficient of z^n: that of h^(n − 1) in (1 + Σ A_k·h^k)^(−n/2), over n."""
    total = sp.S.Zero
    for counts in partitions(power - 1):
        factors = (_named("A", k) ** count / sp.factorial(count) for k, count in counts.items())
        total += sp.ff(sp.Rational(-power, 2), sum(counts.values())) * sp.Mul(*factors) / power
    return total


def _without_zeros(density: Expr) -> Expr:
    """The series needs θl inside the support, so the cases outside it are left out."""
    density = sp.piecewise_fold(density) if density.has(sp.Piecewise) else density
    cases = [(value, test) for value, test in cases_of(density) if value != 0]
    if not cases:
        raise Undecided("a density is 0 at the limiting threshold")
    return _by_case([value for value, _ in cases], [test for _, test in cases])


def _by_case(values: list[Expr], tests: list[Any]) -> Expr:
    if len(set(values)) == 1:
        return values[0]
    return sp.Piecewise(*zip(values, [*tests[:-1], True], strict=True), evaluate=False)


def _ratios(density: Expr, letter: str, slope_letter: str, order: int) -> Iterator[tuple[Symbol, Expr]]:
    """The Taylor coefficients of a density over its value, and before them any long ones of its log slope."""
    cases = cases_of(density)
    tests = [test for _, test in cases]
    kernels = [sp.factor_terms(value) if value.is_Add else value for value, _ in cases]
    kernels = [kernel.as_independent(x, as_Add=False)[1] for kernel in kernels]
    if any(kernel.is_Add for kernel in kernels):  # the logarithm of a mixture has long derivatives
        derivatives = kernels
        for k in range(1, order + 1):
            derivatives = [own.diff(x) / k for own in derivatives]
            ratios = [_shortest(own) / kernel for own, kernel in zip(derivatives, kernels, strict=True)]
            yield _named(letter, k), _by_case(ratios, tests)
        return
    # From p' = p·(log p)', in which most factors of a density fall apart.
    slopes, factors = [_shortest(_log_slope(kernel)) for kernel in kernels], [_named(letter, 1)]
    yield factors[0], _by_case(slopes, tests)
    for k in range(2, order + 1):
        slopes = [_shortest(slope.diff(x) / (k - 1)) for slope in slopes]
        factors.append(_by_case(slopes, tests))
        if factors[-1].is_Piecewise or sp.count_ops(factors[-1]) > _WORTH_NAMING:
            yield _named(slope_letter, k), factors.pop()
            factors.append(_named(slope_letter, k))
        yield (
            _named(letter, k),
            sp.Add(*(own * _named(letter, k - j) for j, own in enumerate(factors, 1))) / k,
        )


def _shortest(formula: Expr) -> Expr:
    """Of the formula itself, with like terms gathered, and in factors."""
    like: dict[Expr, Expr] = {}
    for term in sp.Add.make_args(formula):
        constant, rest = term.as_independent(x, as_Add=False)
        like[rest] = like.get(rest, sp.S.Zero) + constant
    forms = [formula, sp.Add(*(sp.factor_terms(constant) * rest for rest, constant in like.items()))]
    is_small = all(
        abs(power.exp) <= 2 * MAX_ORDER for power in formula.atoms(sp.Pow) if power.exp.is_Rational
    )
    if is_small and sp.count_ops(formula) <= _WORTH_FACTORING:
        forms.append(_factored(formula))
    return min(forms, key=sp.count_ops)


def _factored(formula: Expr) -> Expr:
    # Factoring would split exp((x − m)/s), so each exponential is a power of one stand-in.
    names: dict[Expr, Expr] = {}
    rule = {}
    for power in sp.ordered(formula.atoms(sp.exp)):
        count, unit = sp.factor_terms(power.args[0]).as_coeff_Mul()
        if not (count.is_Integer and abs(count) <= 2 * MAX_ORDER):
            count, unit = sp.S.One, power.args[0]
        count, unit = (-count, -unit) if unit.could_extract_minus_sign() else (count, unit)
        rule[power] = names.setdefault(unit, sp.Dummy()) ** count
    back = {name: sp.exp(unit) for unit, name in names.items()}
    # It would also split (x/s)^k, which for a large k leaves huge numbers.
    whole = {power: sp.Dummy() for power in sp.ordered(formula.atoms(sp.Pow)) if not power.exp.is_Rational}
    rule, back = rule | whole, back | {name: power for power, name in whole.items()}
    return sp.factor(formula.xreplace(rule)).xreplace(back)


def _log_slope(factor: Expr) -> Expr:
    if not factor.has(x):
        return sp.S.Zero
    if factor.is_Mul:
        return sp.Add(*map(_log_slope, factor.args))
    if isinstance(factor, sp.exp):
        return sp.factor_terms(factor.args[0].diff(x))
    if isinstance(factor, sp.Abs):
        return _log_slope(factor.args[0])
    if factor.is_Pow and not factor.exp.has(x):
        return factor.exp * _log_slope(factor.base)
    return sp.factor_terms(factor.diff(x) / factor)
