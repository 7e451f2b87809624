"""The formulas of one law: its tails, hazard, quantiles and moments. Meant to be run in the worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import relation
from infogap.core.effort import arm, attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.logarithms import log_of
from infogap.core.language.rewriting import filled, without_atoms
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.closed.inverses import peeled
from infogap.derive.closed.links import link
from infogap.derive.closed.moments import raw_moments, statistic
from infogap.derive.closed.stretches import within
from infogap.derive.laws.family import MOMENTS, OTHER_TAIL, QUANTILES, Piece
from infogap.derive.laws.flattening import stretches
from infogap.derive.laws.lattice import Count, without_density
from infogap.derive.laws.law import Law
from infogap.derive.notation import theta, x
from infogap.derive.typed.printable import printable
from infogap.derive.typed.stable import finished

POINTWISE: dict[str, Callable[[Piece], Expr]] = {
    "pdf": lambda piece: piece.pdf,
    "cdf": lambda piece: piece.cdf,
    "sf": lambda piece: piece.sf,
    "logpdf": lambda piece: log_of(unfold(piece.pdf, only_elementary=True)),
    "hazard": lambda piece: piece.pdf / piece.sf,
}
NAMES = (*POINTWISE, *QUANTILES, *MOMENTS)

_SECONDS = 3  # for one attempt at an inverse, or at a shorter form


@dataclass(frozen=True)
class Formula:
    value: Expr  # in sympy's own functions
    conditions: tuple[Boolean | str, ...]


def pointwise_formulas(law: Law, probability: Symbol) -> dict[str, Formula]:
    """Those in x, and the quantiles that have a closed form."""
    arm()
    if law.has_atoms:
        return _of_count(_count(law))
    values, parts = law.abstracted[1], stretches(law)

    def finish(formula: Expr) -> Expr:
        return filled(without_atoms(formula), values)

    def by_cases(cases: Sequence[Expr], tests: Sequence[Boolean]) -> Expr:
        pairs = zip(map(finish, cases), [*map(finish, tests[:-1]), sp.true], strict=True)
        return sp.Piecewise(*pairs, evaluate=False) if len(set(cases)) > 1 else finish(cases[0])

    gaps = ((end, start) for (*_, end), (_, start, _) in pairwise(parts) if end != start)
    inside = [*within(x, parts[0][1], parts[-1][2]), *((x < end) | (x > start) for end, start in gaps)]
    pieces = [(printable(piece), _known_on(low, high)) for piece, low, high in parts]
    found = {
        name: Formula(
            by_cases(
                [_without_bars(form(piece), facts) for piece, facts in pieces],
                [x < high for *_, high in parts],
            ),
            tuple(map(finish, inside)),
        )
        for name, form in POINTWISE.items()
    }
    small = {name: value for name, value in values.items() if value in (1, 2)}  # gamma(1, s) is exponential
    for name, tail in QUANTILES.items():
        inverses = [attempt(_SECONDS, _inverse, *part, tail, probability, small) for part in parts]
        if None not in inverses:
            # An inner edge is finite, and each tail is continuous there.
            levels = [getattr(piece, tail).xreplace({x: high}) for piece, _, high in parts[:-1]]
            tests = [
                sp.Rel(probability, level, "<=" if tail == "cdf" else ">=", evaluate=False)
                for level in levels
            ]
            found[name] = Formula(
                by_cases(inverses, [*tests, sp.true]), (f"{probability} is strictly between 0 and 1",)
            )
    return found


def moment_formulas(law: Law) -> dict[str, Formula]:
    arm()
    raw = raw_moments(law, len(MOMENTS))
    return {
        name: Formula(
            without_atoms(statistic([moment.value for moment in raw[:order]], _tidy)),
            tuple(
                map(without_atoms, _strongest([test for moment in raw[:order] for test in moment.conditions]))
            ),
        )
        for order, name in enumerate(MOMENTS[: len(raw)], 1)
    }


def _known_on(low: Expr, high: Expr) -> Assumptions:
    return Assumptions(*within(x, low, high))


def _without_bars(formula: Expr, facts: Assumptions) -> Expr:
    return formula.replace(sp.Abs, lambda size: side * size if (side := facts.sign(size)) else sp.Abs(size))


def _inverse(
    piece: Piece, low: Expr, high: Expr, tail: str, probability: Symbol, numbers: dict[Symbol, Expr]
) -> Expr | None:
    """Each step undoes a function that is one to one on the piece, so the result needs no other proof."""
    levels = {getattr(piece, tail): probability, getattr(piece, OTHER_TAIL[tail]): 1 - probability}
    levels |= {finished(formula.xreplace(numbers)): level for formula, level in levels.items()}
    equations = [peeled(formula, level, _known_on(low, high).sign) for formula, level in levels.items()]
    facts = Assumptions(*([] if (high - low).is_infinite else [relation(high - low, ">")]))
    for left, right in sorted(equations, key=lambda sides: sp.count_ops(sides[0])):
        if left == x:
            return right
        found = link(unfold(left, only_elementary=True).xreplace({x: theta}), (low, high), facts)
        if found and found.is_invertible:
            return found.inverse(right)
    return None


def _tidy(value: Expr) -> Expr:
    def forms() -> list[Expr]:
        expanded = sp.expand(unfold(value))
        return [expanded, sp.factor(expanded), sp.factor(sp.gammasimp(expanded))]

    return min([*(attempt(_SECONDS, forms) or ()), value], key=sp.count_ops)


def _strongest(tests: Sequence[Boolean]) -> list[Boolean]:
    """Without those that a later one implies."""
    return [test for index, test in enumerate(tests) if not Assumptions(*tests[index + 1 :]).holds(test)]


def _count(law: Law) -> Count:
    if not isinstance(law, Count):
        raise without_density(law)
    return law


def _of_count(law: Count) -> dict[str, Formula]:
    (piece,), (first, last) = law.shape.pieces, law.support
    generic = [test for case, _ in law.shape.certain if (test := ~law.filled(case)) != sp.true]
    if sp.false in generic:
        return {}
    formulas = {"pdf": piece.pdf, "logpdf": sp.log(piece.pdf)}
    tails = {"cdf": piece.cdf, "sf": piece.sf, "hazard": piece.pdf / (piece.pdf + piece.sf)}
    formulas |= {} if law.shape.is_summed else tails
    values = dict(zip(law.symbols, law.arguments, strict=True))
    return {
        name: Formula(
            filled(without_atoms(formula), values),
            ("x is whole", *within(x, first - 1, last if name in tails else last + 1), *generic),
        )
        for name, formula in formulas.items()
    }
