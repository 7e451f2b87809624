"""A change of axis u = g(θ), where θ enters both classes only through one monotone g.

The errors at θ are those of the plainer pair at u, so every threshold is g⁻¹ of theirs. g is found from the
inside out: each link is the smallest part of the tails that holds every occurrence of the variable.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import groupby, pairwise
from typing import Any

import sympy as sp
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.language.atoms import Atom
from infogap.core.language.rewriting import filled
from infogap.derive.closed.inverses import as_power
from infogap.derive.closed.links import Link, link
from infogap.derive.closed.stretches import Cutting, Stretch, is_linear, plain
from infogap.derive.closed.tidy import factored
from infogap.derive.notation import theta
from infogap.derive.paper.formulas import Classes

# For each stretch and each class in turn: the tail that errs, then the other. None where one is lost.
Tails = tuple[tuple[Expr | None, Expr | None], ...]

_new = Symbol("_new", real=True)
_MAX_LINKS = 16


@dataclass(frozen=True)
class Change:
    links: tuple[Link, ...]  # from the inside out; together they rise
    cutting: Cutting  # of the new axis, whose variable is again written θ

    @cached_property
    def function(self) -> Expr:
        whole = reduce(lambda inner, outer: filled(outer.function, {theta: inner}), self.links, theta)
        return min(whole, factored(whole), key=sp.count_ops)

    @property
    def obstacle(self) -> Expr | None:
        """A link that has no inverse in closed form."""
        return next((each.function for each in self.links if not each.is_invertible), None)

    @cached_property
    def _edges(self) -> dict[Expr, Expr]:
        return dict(zip(edges_of(self.cutting), self.links[0].edges, strict=True))

    def back(self, value: Any) -> Expr:
        """The θ of a point of the new axis, case by case."""
        if isinstance(value, sp.Piecewise):
            return sp.Piecewise(*((self.back(part), test) for part, test in value.args), evaluate=False)
        if value in self._edges:
            return self._edges[value]
        return reduce(lambda point, each: each.inverse(point), reversed(self.links), as_power(value))

    def test_back(self, test: Boolean, value: Any) -> Boolean:
        """A condition on a threshold of the new axis, as one on θ.

        g⁻¹ may be real outside the range of g, so the place of the threshold is asked of `value` itself.
        """
        places = {each: _at(each, value) for each in test.atoms(sp.Rel) if theta in each.args}
        return filled(test, {**places, theta: self.function})


def edges_of(cutting: Cutting) -> tuple[Expr, ...]:
    return cutting.stretches[0].low, *(stretch.high for stretch in cutting.stretches)


def change_of_axis(cutting: Cutting, *, even_if_evident: bool = False) -> Change | None:
    """None if there is none, or only one that the solver's own algebra should see through."""
    if any(stretch.is_empty for stretch in cutting.stretches):
        return None
    first = None
    for tails in _choices(cutting):
        found = _change(cutting, list(_chain(tails)), even_if_evident)
        first = first or found
        if found and found.obstacle is None:
            return found
        if first is None and not even_if_evident:
            break
    return first


def _change(cutting: Cutting, chain: list[tuple[Expr, Tails]], even_if_evident: bool) -> Change | None:
    is_fractional = bool(chain) and _is_fractional(chain[-1][1])
    if not (even_if_evident or is_fractional) and _is_evident([function for function, _ in chain]):
        return None
    while is_fractional and len(chain) > 1 and is_linear(chain[-1][0]):
        chain.pop()  # the last link will take it in
    links: list[Link] = []
    edges, trend, tails = edges_of(cutting), 1, Tails()
    for function, inner in chain:
        if (found := link(function, edges, cutting.facts)) is None:
            break
        links.append(found)
        edges, trend, tails = found.images[:: found.trend], trend * found.trend, inner
    if all(is_linear(each.function) for each in links):
        return None
    last = _to_half_line(edges, trend) if _is_fractional(tails) else -theta if trend < 0 else theta
    if last != theta:
        if (found := link(last, edges, cutting.facts)) is None:
            return None
        links.append(found)
        edges, old = found.images[:: found.trend], {theta: found.inverse(theta)}
        tails = tuple((a and a.xreplace(old), b and b.xreplace(old)) for a, b in tails)
    if not even_if_evident and _is_evident([each.function for each in links]):
        return None
    stretches = (
        Stretch(low, high, _classes(*tails[2 * index : 2 * index + 2]))
        for index, (low, high) in enumerate(pairwise(edges))
    )
    order = (relation(low, "<", high) for low, high in pairwise(edges[1:-1]))
    return Change(tuple(links), Cutting(cutting.order, cutting.facts.assuming(*order), tuple(stretches)))


def _at(test: Boolean, value: Any) -> Boolean:
    if not isinstance(value, sp.Piecewise):
        return filled(test, {theta: value})
    result = _at(test, value.args[-1].expr)
    for part, case in reversed(value.args[:-1]):
        own = _at(test, part)
        result = own if own == result else (case & own) | (sp.Not(case) & result)
    return result


def _choices(cutting: Cutting) -> Iterator[Tails]:
    """A tail that was rewritten for its digits may hide the function that its complement shows.

    So the shorter tails come first, then the cdfs alone, and then the survival functions.
    """
    pairs = [
        (_usable(own), _usable(plain(other)))
        for stretch in cutting.stretches
        for own, other in zip((stretch.classes.sf1, stretch.classes.cdf2), stretch.complements, strict=True)
    ]
    yield tuple((_unless_longer(own, other), _unless_longer(other, own)) for own, other in pairs)
    for kept in (1, 0):
        yield tuple((own, None) if i % 2 == kept else (None, other) for i, (own, other) in enumerate(pairs))


def _usable(tail: Expr) -> Expr | None:
    if tail.has(sp.Piecewise, sp.Integral, sp.Abs, sp.sign, sp.Min, sp.Max):
        return None
    return tail.replace(lambda node: node.is_Pow and node.base == 1 / theta, lambda node: theta**-node.exp)


def _unless_longer(tail: Expr | None, other: Expr | None) -> Expr | None:
    if tail is None or other is None or isinstance(tail, Atom):
        return tail
    return None if sp.count_ops(tail) >= sp.count_ops(other) + 3 else tail


def _chain(tails: Tails) -> Iterator[tuple[Expr, Tails]]:
    """Each link, with the tails as functions of it."""
    for _ in range(_MAX_LINKS):
        moving = [tail for pair in tails for tail in pair if tail is not None and tail.has(theta)]
        parts = {part for tail in moving[:2] for part in _parts(tail)} - {theta, -theta}
        for _, alike in groupby(sorted(parts, key=_size), key=_size):
            found = {part: inner for part in alike if (inner := _in_terms_of(part, tails)) is not None}
            if found:
                yield (part := next(sp.ordered(found))), (tails := found[part])
                break
        else:
            return


def _size(part: Expr) -> int:
    return 1 + sum(map(_size, part.args))


def _parts(tail: Expr) -> Iterator[Expr]:
    """A whole tail is no link: the classes would be left with nothing but their own cdf for an axis."""
    for node in sp.preorder_traversal(tail):
        if node.has(theta):
            yield from {node, _affine(node)[2]} - {tail}


@lru_cache(maxsize=1024)
def _affine(node: Expr) -> tuple[Expr, Expr, Expr]:
    """(A, B, core), with node = A + B·core. sympy merges constants into the sums and products around them."""
    start, rest = node.as_independent(theta, as_Add=True)
    content, rest = rest.primitive() if rest.is_Add else (S.One, rest)
    slope, core = rest.as_independent(theta, as_Add=False)
    side = -1 if core.is_Add and core.could_extract_minus_sign() else 1
    return start, side * content * slope, side * core


def _in_terms_of(part: Expr, tails: Tails) -> Tails | None:
    """None unless each class keeps a tail."""
    base, power = part.as_base_exp()

    def rebuilt(node: Expr) -> Expr:
        if node == part or not node.has(theta):
            return _new if node == part else node
        if node.is_Add or node.is_Mul:
            start, slope, core = _affine(node)
            if core == part:
                return start + slope * _new
            if -node == part:
                return -_new
        elif power != 1 and node.as_base_exp()[0] == base:
            times = node.as_base_exp()[1] / power
            if times.is_Integer and (node != theta or times > 0):  # or 1/θ would be a link for ever
                return _new**times
        if node == theta:
            raise LookupError
        return node.func(*map(rebuilt, node.args))

    def changed(tail: Expr | None) -> Expr | None:
        try:
            return None if tail is None else rebuilt(tail).xreplace({_new: theta})
        except LookupError:
            return None

    found = []
    for own, other in reversed(tails):  # the parts are those of class 1, so class 2 is the one to fail
        found.append((changed(own), changed(other)))
        if found[-1] == (None, None):
            return None
    return tuple(found[::-1])


def _is_evident(functions: list[Expr]) -> bool:
    """One power, exponential or logarithm, with no shift that would make a sum of it."""
    bent = [function for function in functions if not is_linear(function)]
    if len(bent) != 1:
        return not bent
    shifted = functions[0 if bent[0].is_polynomial(theta) else functions.index(bent[0]) :]
    is_plain = bent[0].func in (sp.Pow, sp.exp, sp.log) and theta in bent[0].args
    return is_plain and not any(function.is_Add for function in shifted)


def _is_fractional(tails: Tails) -> bool:
    """One stretch, whose tails are quotients of polynomials."""
    kept = [own if own is not None else other for own, other in tails]
    return (
        len(kept) == 2
        and all(tail is not None and tail.is_rational_function(theta) for tail in kept)
        and not all(factored(tail).is_polynomial(theta) for tail in kept)
    )


def _to_half_line(edges: tuple[Expr, ...], trend: int) -> Expr:
    """On (0, ∞) the signs of a quadratic's coefficients pick its root, and so no cases are needed."""
    above, below = (S.One if gap.has(sp.oo, -sp.oo) else gap for gap in (theta - edges[0], edges[-1] - theta))
    return trend * theta if above == below else (above / below) ** trend


def _classes(*pairs: tuple[Expr | None, Expr | None]) -> Classes:
    def tidy(formula: Expr) -> Expr:
        is_rational = formula.is_rational_function(theta)
        return factored(formula) if is_rational else sp.powsimp(sp.factor_terms(formula), combine="exp")

    sf1, cdf2 = (1 - S(other) if own is None else own for own, other in pairs)
    sf1, cdf2 = (factored(tail) if tail.is_rational_function(theta) else tail for tail in (sf1, cdf2))
    return Classes(sf1, cdf2, tidy(-sf1.diff(theta)), tidy(cdf2.diff(theta)))
