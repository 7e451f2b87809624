"""Antiderivatives: by the standard integrals, substitution, expansion or parts, and last by sympy."""

from collections.abc import Callable, Iterator
from functools import partial

import sympy as sp
from sympy import Expr, S, Symbol
from sympy.functions.elementary.hyperbolic import HyperbolicFunction

from infogap.core.calculus.integrators import INTEGRATORS, Integrator, guess_by
from infogap.core.calculus.limits import in_atoms
from infogap.core.calculus.sampling import mp, value_of
from infogap.core.effort import attempt
from infogap.core.language.atoms import Phi, unfold
from infogap.derive.notation import x
from infogap.derive.typed.kernels import KERNELS, is_small, rational
from infogap.derive.typed.products import Product, as_product
from infogap.derive.typed.splitting import KINKS, Section, singular_parts
from infogap.derive.typed.substitution import Substitution, linear, standardised, substituted

_DEPTH = 5  # of rules inside rules
_MAX_PRODUCTS = 40  # that one search may have open or have failed on
_MAX_TERMS = 40
_CANONICAL = {True: sp.Dummy(positive=True), None: sp.Dummy(real=True)}


def by_rules(section: Section) -> Expr | None:
    """An antiderivative on the section."""
    if section.formula.has(*KINKS):
        return None
    change, formula = standardised(section)
    result = _Integrator().integrate(formula, change, _DEPTH)
    return None if result is None else result.xreplace({change.variable: change.in_x})


def by_sympy(section: Section, seconds: float) -> Expr | None:
    """One of sympy's, if it is proved to have the right derivative and no singular point in the section."""
    if section.formula.has(*KINKS):
        return None
    change, formula = standardised(section)
    t, formula = change.variable, unfold(formula)
    if any(call.has(t) and formula.has(sp.exp) for call in formula.atoms(sp.besseli, sp.besselk)):
        return None  # sympy has only hypergeometric answers to these, and is slow to give them

    def proved(integrator: Integrator) -> Expr | None:
        if (found := guess_by(integrator, formula, t)) is None:
            return None
        found = found.replace(sp.log, lambda z: change.log(z) if z.has(t) else sp.log(z))
        result = found.xreplace({t: change.in_x})
        for inner, positive in singular_parts(result):
            if section.interval.sign(inner) not in ((1,) if positive else (1, -1)):
                return None
        residue = found.diff(t) - formula
        is_zero = sp.simplify(residue) == 0 or sp.simplify(residue.rewrite(sp.exp)) == 0
        return in_atoms(result, section.interval.facts) if is_zero else None

    results = (attempt(seconds / len(INTEGRATORS), proved, each) for each in INTEGRATORS)
    return next((result for result in results if result is not None), None)


def centres(section: Section) -> Iterator[Expr]:
    """Linear parts at whose zeros a cut may help: x − m in exp(−(x − m)⁴), or x + 1 in x² + 2x + 5."""
    for node in sp.preorder_traversal(section.formula):
        if node.is_Pow and node.exp.is_Integer and abs(node.exp) > 1 and linear(node.base, x):
            yield node.base
        elif node.is_Add and (vertex := _vertex(node, x)) is not None:
            yield vertex


def _vertex(node: Expr, t: Symbol) -> Expr | None:
    """t minus the place of the vertex of a quadratic."""
    line = linear(node.diff(t), t) if node.is_polynomial(t) else None
    return None if line is None else t + sp.cancel(line[0] / line[1])


class _Integrator:
    def __init__(self) -> None:
        self._seen: set[Expr] = set()

    def integrate(self, formula: Expr, change: Substitution, depth: int) -> Expr | None:
        t = change.variable
        if formula.is_Add and not formula.is_rational_function(t):
            whole = self._product(as_product(formula, change), 0)
            return whole if whole is not None else self._termwise(formula, change, depth)
        return self._product(as_product(formula, change), depth)

    def _termwise(self, total: Expr, change: Substitution, depth: int) -> Expr | None:
        parts = []
        for term in total.args:
            parts.append(self._product(as_product(term, change), depth))
            if parts[-1] is None:
                return None
        return sp.Add(*parts)

    def _product(self, product: Product, depth: int) -> Expr | None:
        if product.constant == 0:
            return S.Zero
        t = product.change.variable
        key = product.formula.xreplace({t: _CANONICAL[t.is_positive]})
        if key in self._seen or len(self._seen) > _MAX_PRODUCTS:
            return None
        self._seen.add(key)
        results = (result for result in self._candidates(product, depth) if result is not None)
        result = next(results, None)
        if result is not None or not depth:
            self._seen.remove(key)
        return None if result is None else product.constant * result

    def _candidates(self, product: Product, depth: int) -> Iterator[Expr | None]:
        """Those that keep the most digits come first."""
        change, formula, t = product.change, product.formula, product.change.variable
        yield from (kernel(product) for kernel in KERNELS)
        if not depth:
            return
        if formula.has(HyperbolicFunction):
            plain = formula.replace(
                lambda node: isinstance(node, HyperbolicFunction), lambda node: node.rewrite(sp.exp)
            )
            yield self.integrate(plain, change, depth)
        for inner, rest in _by_chain_rule(product):
            yield self._in_terms_of(inner, rest, change, depth)
        yield rational(product, 2)
        expanded = _expanded(product)
        may_cancel = expanded is not None and len({change.seen(term) for term in expanded.args}) > 1
        if expanded is not None and not may_cancel:
            yield self._termwise(expanded, change, depth - 1)
        for inner, inverse in _invertible(product):
            yield self._in_terms_of(inner, partial(_pulled_back, formula, t, inverse), change, depth)
        if expanded is not None and may_cancel:
            yield self._termwise(expanded, change, depth - 1)
        polynomials = {
            base: sp.factor(base) for base in product.powers if base.is_Add and base.is_polynomial(t)
        }
        yield self.integrate(formula.xreplace(polynomials), change, depth - 1)
        yield rational(product)
        yield self._by_parts(product, depth)

    def _in_terms_of(
        self, inner: Expr, integrand: Callable[[Expr], Expr], change: Substitution, depth: int
    ) -> Expr | None:
        """The integral of integrand(u) with respect to u, at u = inner."""
        side = change.sign(inner)
        u = sp.Dummy("u", positive=True) if side else sp.Dummy("u", real=True)
        inner *= side or 1
        new = Substitution(u, inner.xreplace({change.variable: change.in_x}), change.interval)
        result = self.integrate((side or 1) * integrand((side or 1) * u), new, depth - 1)
        return None if result is None else result.xreplace({u: inner})

    def _by_parts(self, product: Product, depth: int) -> Expr | None:
        change, t = product.change, product.change.variable
        for base, power in product.powers.items():
            if isinstance(base, sp.log | sp.atan | sp.erf | sp.erfc | Phi) and power == 1:
                other = self.integrate(product.formula / base, change, depth - 1)
                if other is None or other.has(sp.log, sp.atan, sp.uppergamma) or unfold(other) != other:
                    continue
                rest = self.integrate(other * base.diff(t), change, depth - 1)
                return None if rest is None else other * base - rest
        return None


def _pulled_back(formula: Expr, t: Symbol, inverse: Callable[[Expr], Expr], value: Expr) -> Expr:
    """The integrand with respect to `value`, which is ±u, where t = inverse(value)."""
    (u,) = value.free_symbols
    return substituted(formula, t, inverse(value), u) * inverse(value).diff(u) / value.diff(u)


def _inner_parts(product: Product) -> list[Expr]:
    """Every part of the formula that holds the variable, the largest first."""
    t = product.change.variable
    tops = [*product.powers, *map(sp.exp, sp.Add.make_args(product.exponent))]
    parts = {
        node for top in tops for node in sp.preorder_traversal(top) if isinstance(node, Expr) and node.has(t)
    }
    return sorted(parts - {t}, key=lambda node: (-sp.count_ops(node), str(node)))


def _invertible(product: Product) -> Iterator[tuple[Expr, Callable[[Expr], Expr]]]:
    """A linear function of the variable, or a plain function of one; each with its inverse."""
    change, t, lines = product.change, product.change.variable, []

    def inverse(line: tuple[Expr, Expr], undo: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
        return lambda u: (undo(u) - line[0]) / line[1]

    parts = _inner_parts(product)
    for node in reversed(parts):
        if node.is_Add and (line := linear(node, t)):
            lines.append((node, inverse(line, lambda u: u)))
        elif node.is_Add and (vertex := _vertex(node, t)) is not None and vertex != t:
            lines.append((vertex, inverse((vertex - t, S.One), lambda u: u)))
    straight = [(base, line) for base in product.powers if (line := linear(base, t))]
    if len(straight) == 3 and product.exponent == 0:  # a ratio of two of three lines leaves two
        (top, (a, b)), (bottom, (c, d)) = sorted(straight, key=lambda pair: sp.count_ops(pair[0]))[:2]
        if change.sign(bottom):
            yield top / bottom, lambda u: (c * u - a) / (b - d * u)
    yield from lines
    for node in reversed(parts):
        if (
            node.is_Pow
            and not node.exp.has(t)
            and (line := linear(node.base, t))
            and change.sign(node.base) == 1
        ):
            yield node, inverse(line, partial(lambda power, u: u ** (1 / power), node.exp))
        elif isinstance(node, sp.exp | sp.log) and (line := linear(node.args[0], t)):
            yield node, inverse(line, sp.log if isinstance(node, sp.exp) else sp.exp)
        elif isinstance(node, sp.sin | sp.cos) and (line := linear(angle := node.args[0], t)):
            for wave, undo, bottom in ((sp.sin, sp.asin, -sp.pi / 2), (sp.cos, sp.acos, S.Zero)):
                if change.sign(angle - bottom) == change.sign(bottom + sp.pi - angle) == 1:
                    yield wave(angle), inverse(line, undo)


def _by_chain_rule(product: Product) -> Iterator[tuple[Expr, Callable[[Expr], Expr]]]:
    """Each g for which the formula is h(g)·g′, with h."""
    change, formula, t, u = product.change, product.formula, product.change.variable, sp.Dummy(real=True)
    terms = sp.Add.make_args(product.exponent)
    groups = [product.exponent, *(product.exponent - term for term in terms)]
    trials = [
        (g, formula * sp.Mul(*(sp.exp(-term) for term in g.args)) * sp.exp(u)) for g in groups if g.is_Add
    ]
    for power in dict.fromkeys(product.powers.values()):
        bases = [base for base in product.powers if product.powers[base] == power]
        if len(bases) > 1 and power != 1:
            trials.append((sp.Mul(*bases), formula / sp.Mul(*(base**power for base in bases)) * u**power))
    for node in _inner_parts(product):
        g = node.as_independent(t, as_Add=False)[1]
        if not linear(g, t) and not (g.is_Pow and linear(g.base, t)):
            trials.append((g, formula.subs(g, u) if g.is_Mul else formula.xreplace({g: u})))
    for g, replaced in dict.fromkeys(trials):
        ratio = replaced / g.diff(t).xreplace({g: u})
        if not linear(g, t) and _is_free_of(ratio, change, u, g):
            constant, varying = ratio.as_independent(t, as_Add=False)
            for tidy in (lambda f: sp.powsimp(sp.factor(sp.expand_power_base(f))), sp.simplify):
                plain = attempt(1, tidy, varying)
                if plain is not None and not plain.has(t):
                    yield g, partial(lambda h, value: h.xreplace({u: value}), constant * plain)
                    break


def _is_free_of(ratio: Expr, change: Substitution, u: Symbol, inner: Expr) -> bool:
    """A quick look, which spares most simplifications."""
    interval = change.interval
    points = interval.points(interval.facts.witness, 9)[3:5]
    points = [{**point, change.variable: value_of(change.in_x, point)} for point in points]
    varying, level = ratio.as_independent(change.variable, as_Add=False)[1], value_of(inner, points[0])
    first, second = (value_of(varying, {**point, u: level}) for point in points)
    return bool(mp.isfinite(first) and abs(first - second) <= abs(first) * 1e-30)


def _expanded(product: Product) -> Expr | None:
    """With its small whole powers of sums multiplied out."""
    sums = {base: power for base, power in product.powers.items() if base.is_Add and is_small(power)}
    if not sums:
        return None
    t = product.change.variable
    names = {term: sp.Dummy() for base in sums for term in base.args if not term.is_polynomial(t)}
    total = sp.expand(sp.Mul(*(sp.Add(*(names.get(a, a) for a in b.args)) ** p for b, p in sums.items())))
    total = total.xreplace({name: term for term, name in names.items()})
    rest = product.formula / sp.Mul(*(base**power for base, power in sums.items()))
    result = sp.Add(*(term * rest for term in sp.Add.make_args(total)))
    return result if result.is_Add and len(result.args) <= _MAX_TERMS else None
