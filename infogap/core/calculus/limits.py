"""A formula near one end of an interval, as its limit plus a rest that is written without cancellation.

The rest of an antiderivative is a tail. It is built from the inside out: exp(z) near z = 0 leaves
Expm1(z), Φ(z) near ∞ leaves −Φ(−z), and so on. Every rule is an identity.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import sympy as sp
from sympy import Expr, S

from infogap.core.calculus.asymptotics import exact_limit
from infogap.core.effort import Fork, GivingUp, attempt
from infogap.core.language.atoms import (
    COMPLEMENTS,
    Atom,
    BetaI,
    Between,
    CauchyCdf,
    Expit,
    Expm1,
    GammaP,
    GammaQ,
    Log1p,
    Phi,
    gamma,
    unfold,
)
from infogap.core.language.logic import x

INFINITIES = (sp.oo, -sp.oo)
_MAX_FACTORED_DEGREE = 24

_FROM_THE_MEDIAN: dict[type, Callable[[Expr], Expr]] = {
    Phi: lambda z: sp.erf(z / sp.sqrt(2)) / 2,
    Expit: lambda z: sp.tanh(z / 2) / 2,
    CauchyCdf: lambda z: sp.atan(z) / sp.pi,
}


class Near(NamedTuple):
    limit: Expr  # nan if it was not found
    rest: Expr  # the formula minus a finite limit

    @property
    def is_finite(self) -> bool:
        return self.limit not in (*INFINITIES, sp.nan)


def _unbounded(limit: Expr) -> Near:
    return Near(limit, sp.nan)


class Constants(Protocol):
    """What is assumed of the parameters."""

    def sign(self, constant: Expr) -> int | None: ...
    def settle(self, constant: Expr) -> int: ...
    def renamed(self, formula: Expr) -> Expr: ...
    def restored(self, formula: Expr) -> Expr: ...


class Signs(Protocol):
    """What is known of formulas on the interval."""

    @property
    def facts(self) -> Constants: ...
    def sign(self, formula: Expr) -> int | None: ...
    def seen(self, formula: Expr) -> int: ...


class Approach:
    """x approaching `point` from above (`side` 1) or below (−1), inside an interval."""

    def __init__(self, point: Expr, side: int, interval: Signs) -> None:
        self.point, self.side, self._interval, self._facts = point, side, interval, interval.facts
        self._known: dict[Expr, Near] = {}

    def near(self, node: Expr) -> Near:
        if node not in self._known:
            found = self._near(node)
            if found.limit.has(sp.nan, sp.zoo, sp.AccumBounds):
                found = self._as_a_whole(node) if node.is_Add or node.is_Mul else self._by_expansion(node)
            elif found.limit.is_Add and self._facts.sign(found.limit) == 0:
                found = Near(S.Zero, found.rest)
            self._known[node] = found
        return self._known[node]

    def limit(self, node: Expr) -> Expr:
        return self.near(node).limit

    def glimpse(self, node: Expr) -> Near:
        """As `near`, but with no new assumption about the parameters."""
        try:
            return self.near(node)
        except (Fork, GivingUp):
            return _unbounded(sp.nan)

    def _near(self, node: Expr) -> Near:
        if not node.has(x):
            return Near(node, S.Zero)
        if node == x:
            return _unbounded(self.point) if self.point in INFINITIES else Near(self.point, x - self.point)
        if node.is_Add or node.is_Mul:
            found = self._sum(node) if node.is_Add else self._product(node)
            return self._factored(node, found) if found.is_finite else found
        if node.is_Pow:
            return self._power(node)
        if type(node) in COMPLEMENTS:
            return self._tail(node)
        if isinstance(node, Expm1 | Log1p | sp.erf) and self.limit(node.args[0]) == 0:
            return Near(S.Zero, node)
        if isinstance(node, Expm1 | Log1p):  # their own definitions would unfold the atoms inside too
            return self.near(sp.exp(*node.args) - 1 if isinstance(node, Expm1) else sp.log(1 + node.args[0]))
        if isinstance(node, Between):
            return self.near(node.args[2] - node.args[0])
        if isinstance(node, Atom):
            return self.near(in_atoms(node.definition(), self._facts))
        if isinstance(node, sp.erf | sp.erfc | sp.tanh):
            return self.near(in_atoms(node, self._facts))
        if isinstance(node, sp.Function) and not any(part.has(x) for part in node.args[:-1]):
            return self._function(node)
        return _unbounded(sp.nan)

    def _sum(self, node: Expr) -> Near:
        parts = [self.near(term) for term in node.args]
        limit = sp.Add(*(part.limit for part in parts if not part.is_finite))
        if limit == 0:
            return Near(sp.Add(*(part.limit for part in parts)), sp.Add(*(part.rest for part in parts)))
        if limit is sp.nan and (joined := _joined_logarithms(node)) != node:
            return self.near(joined)
        return _unbounded(limit)

    def _product(self, node: Expr) -> Near:
        constant, varying = node.as_independent(x, as_Add=False)
        if constant != 1:
            part = self.near(varying)
            if part.limit in INFINITIES:
                return _unbounded(part.limit * self._facts.settle(constant))
            return Near(constant * part.limit, constant * part.rest)
        parts = [self.near(factor) for factor in node.args]
        limits = [part.limit for part in parts]
        if not all(part.is_finite for part in parts):
            if 0 in limits or sp.nan in limits:
                return _unbounded(sp.nan)
            return _unbounded(sp.Mul(*map(self._facts.settle, limits)) * sp.oo)
        if 0 in limits:
            return Near(S.Zero, node)
        if any(
            f.is_Function and part.rest == f - part.limit for f, part in zip(node.args, parts, strict=True)
        ):
            return Near(sp.Mul(*limits), node - sp.Mul(*limits))  # it cancels either way
        rests = (sp.Mul(*limits[:i], part.rest, *node.args[i + 1 :]) for i, part in enumerate(parts))
        return Near(sp.Mul(*limits), sp.Add(*rests))

    def _factored(self, node: Expr, found: Near) -> Near:
        """A rational function shows the order of its zero once it is factored."""
        degrees = [abs(power.exp) for power in node.atoms(sp.Pow) if power.base.has(x)]
        if not node.is_rational_function(x) or not node.diff(x).has(x) or sum(degrees) > _MAX_FACTORED_DEGREE:
            return found
        if node.is_Mul and found.limit == 0:
            return found
        t, origin = sp.Dummy(), S.Zero if self.point in INFINITIES else self.point
        rest = attempt(0.5, sp.factor, node.xreplace({x: origin + t}) - found.limit)
        return found if rest is None else Near(found.limit, rest.xreplace({t: x - origin}))

    def _power(self, node: Expr) -> Near:
        base, power = node.args
        if power.has(x):
            return self._exponential(node, self.near(power * sp.log(base)))
        limit, rest = self.near(base)
        if limit is sp.nan:
            return _unbounded(limit)
        if limit == 0 or limit in INFINITIES:
            if self._facts.settle(power if limit == 0 else -power) > 0:
                return Near(S.Zero, node)
            return _unbounded(sp.oo * (self._interval.seen(base) if power.is_odd else 1))
        if power.is_Integer and abs(power) <= 4:
            count = abs(power)
            gap = rest * sp.Add(*(base**i * limit ** (count - 1 - i) for i in range(count)))
            return Near(limit**power, gap if power > 0 else -gap * node * limit**power)
        if power.is_integer and not power.is_negative and not self._interval.sign(base):
            return Near(limit**power, node - limit**power)
        return Near(limit**power, limit**power * Expm1(power * _log_ratio(base, limit, rest)))

    def _exponential(self, node: Expr, exponent: Near) -> Near:
        if exponent.is_finite:
            return Near(sp.exp(exponent.limit), sp.exp(exponent.limit) * Expm1(exponent.rest))
        if exponent.limit != -sp.oo:
            return _unbounded(exponent.limit)
        # A Log1p that keeps the digits at the other end loses them at this one.
        spent = (call for call in node.atoms(Log1p) if self.glimpse(call.args[0]).limit == -1)
        return Near(S.Zero, node.xreplace({call: sp.log(self.near(call.args[0]).rest) for call in spent}))

    def _tail(self, node: Expr) -> Near:
        complement = COMPLEMENTS[type(node)]
        limits = [self.limit(part) for part in node.args]
        if sp.nan in limits or any(part.has(x) for part in node.args[: len(node.args) // 2]):
            return _unbounded(sp.nan)
        if isinstance(node, BetaI):
            empty, full = limits[2] == 0, limits[3] == 0
        else:
            bottom = -sp.oo if len(limits) == 1 else 0
            empty, full = limits[-1] == bottom, limits[-1] == sp.oo
        if isinstance(node, GammaQ):
            empty, full = full, empty
        if empty or full:
            return Near(S.Zero, node) if empty else Near(S.One, -complement(*node.args))
        if limits == [0]:
            return Near(S.Half, _FROM_THE_MEDIAN[type(node)](node.args[0]))
        here, there = (node, complement(*node.args)), (node.func(*limits), complement(*limits))
        rise = self._interval.seen(self.near(node.args[len(limits) // 2]).rest)
        if (rise < 0) != isinstance(node, GammaQ):
            return Near(there[0], -Between(*here, *there))
        return Near(there[0], Between(*there, *here))

    def _function(self, node: Expr) -> Near:
        *orders, z = node.args
        inner = limit, rest = self.near(z)
        if isinstance(node, sp.exp):
            return self._exponential(node, inner)
        if limit is sp.nan:
            return _unbounded(limit)
        if isinstance(node, sp.log):
            if limit == 0 or not inner.is_finite:
                return _unbounded(-sp.oo if limit == 0 else sp.oo)
            return Near(sp.log(limit), _log_ratio(z, limit, rest))
        if isinstance(node, sp.uppergamma | sp.expint) and limit == 0:
            shape = orders[0] if isinstance(node, sp.uppergamma) else orders[0] - 1
            if self._facts.settle(shape) <= 0:
                return _unbounded(sp.oo)
        if isinstance(node, sp.atan) and limit != 0:
            if not inner.is_finite:
                side = sp.sign(limit)
                far = sp.atan(side / z) if self._interval.sign(z) else sp.pi * CauchyCdf(-side * z)
                return Near(side * sp.pi / 2, -side * far)
            if self._interval.sign(1 + limit * z) == 1:
                return Near(sp.atan(limit), sp.atan(rest / (1 + limit * z)))
        value = S.Zero if isinstance(node, sp.expint) and limit == sp.oo else node.func(*orders, limit)
        if isinstance(node, sp.asinh) and isinstance(limit, sp.sinh):  # sympy keeps asinh(sinh(m))
            value = limit.args[0]
        if value.has(*INFINITIES, sp.zoo, sp.nan, sp.AccumBounds):
            return _unbounded(value if value in INFINITIES else sp.nan)
        if isinstance(node, sp.sin | sp.cos) and value != 0:
            return Near(value, 2 * node.func(x).diff(x).xreplace({x: limit + rest / 2}) * sp.sin(rest / 2))
        if isinstance(node, sp.asin) and limit in (1, -1):
            return Near(value, -limit * sp.acos(limit * z))
        return Near(value, node - value)

    def _as_a_whole(self, node: Expr) -> Near:
        """sympy's series of Bessel functions are slow and often missing, so there our own come first."""
        ways = [self._by_sympy, self._by_expansion]
        if node.has(sp.besseli, sp.besselk):
            ways.reverse()
        return next((near for way in ways if (near := way(node)).limit is not sp.nan), _unbounded(sp.nan))

    def _by_expansion(self, node: Expr) -> Near:
        is_numeric = node.free_symbols == {x} and self.point.is_number
        limit = exact_limit(node, self.point, self.side) if is_numeric else None
        if limit is None or limit in INFINITIES:
            return _unbounded(sp.nan if limit is None else limit)
        return Near(limit, _difference(node, limit))

    def _by_sympy(self, node: Expr) -> Near:
        far = sp.Dummy(positive=True)
        moved = -self.side * far if self.point in INFINITIES else self.point + self.side / far
        formula = self._facts.renamed(unfold(node).xreplace({x: moved}))
        limit = attempt(1.5, sp.limit, formula, far, sp.oo)
        if limit is None or limit.has(far, sp.Limit, sp.AccumBounds, sp.zoo, sp.nan, sp.I):
            return _unbounded(sp.nan)
        limit = self._facts.restored(limit)
        if limit.has(*INFINITIES):
            return _unbounded(limit if limit in INFINITIES else sp.nan)
        return Near(limit, _difference(node, limit))


def _difference(node: Expr, limit: Expr) -> Expr:
    """Over a common denominator, if that leaves no subtraction."""
    if limit == 0:
        return node
    above, below = (node - limit).as_numer_denom()
    above = sp.expand_mul(above)
    return node - limit if above.is_Add and above.has(x) else above / below


def _log_ratio(base: Expr, limit: Expr, rest: Expr) -> Expr:
    """log(base/limit), where base = limit + rest."""
    if base.as_independent(x, as_Add=False)[1].as_base_exp()[0] == x:  # a power of x has no digits to lose
        return sp.log(base / limit)
    return min(Log1p(rest / limit), -Log1p(-rest / base), key=lambda form: sp.count_ops(form.atoms(Log1p)))


def _joined_logarithms(total: Expr) -> Expr:
    """c·log(y) − c·log(z) as c·log(y/z), which has a limit where the two do not."""
    total = total.replace(Log1p, lambda z: sp.log(1 + z))
    terms = [term.as_independent(x, as_Add=False) for term in sp.Add.make_args(total)]
    logs = [(factor, part) for factor, part in terms if isinstance(part, sp.log)]
    if len(logs) < 2:
        return total
    powers = [sp.cancel(factor / logs[0][0]) for factor, _ in logs]
    if not all(power.is_Rational for power in powers):
        return total
    scale = sp.ilcm(*(power.q for power in powers))
    product = sp.Mul(
        *(part.args[0] ** (power * scale) for power, (_, part) in zip(powers, logs, strict=True))
    )
    return total - sp.Add(*(factor * part for factor, part in logs)) + logs[0][0] / scale * sp.log(product)


def in_atoms(formula: Expr, facts: Constants) -> Expr:
    """sympy's error, incomplete gamma and incomplete beta functions as atoms."""

    def converted(node: Expr) -> Expr:
        first, last = node.args[0], node.args[-1]
        if isinstance(node, sp.erf | sp.erfc):
            tail = 2 * Phi(-sp.sqrt(2) * last)
            return tail if isinstance(node, sp.erfc) else 1 - tail
        if isinstance(node, sp.tanh):
            return 1 - 2 * Expit(-2 * last)
        if isinstance(node, sp.lowergamma | sp.uppergamma):
            regularised = GammaP if isinstance(node, sp.lowergamma) else GammaQ
            return gamma(first) * regularised(first, last) if facts.sign(first) == 1 else node
        p, q, start, _ = node.args
        share = BetaI(p, q, last, 1 - last) - (BetaI(p, q, start, 1 - start) if start != 0 else 0)
        return share * sp.beta(p, q) if isinstance(node, sp.betainc) else share

    kinds = (sp.erf, sp.erfc, sp.tanh, sp.lowergamma, sp.uppergamma, sp.betainc, sp.betainc_regularized)
    return formula.replace(lambda node: isinstance(node, kinds) and node.has(x), converted)
