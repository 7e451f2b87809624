"""A formula staged for evaluation: the laws' arguments, their tails and densities, then the formula."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import sympy as sp
from flint import arb
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.compiler import Backend, evaluate
from infogap.core.balls.constants import ball
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.precision import rising, working
from infogap.core.balls.signs import compare
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.language.rewriting import filled
from infogap.derive.laws.law import Law
from infogap.derive.notation import P, theta
from infogap.derive.paper.explicit import QUANTITIES, in_order, law_of, pdf1, pdf2, template
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.points import ExactPoint
from infogap.numeric.thresholds.ratio import Ratio

Values = Mapping[Symbol, Any]


@dataclass(frozen=True)
class StagedFormula:
    setting: Setting
    formula: Expr  # in the four quantities, or for a threshold in the parameters alone
    valid: Boolean = sp.true  # for a threshold, with θ standing for it
    is_threshold: bool = False
    is_on_curve: bool = False  # only the ratio of the densities matters, so it has a limit where both vanish

    @cached_property
    def templates(self) -> dict[Symbol, tuple[Expr, dict[Symbol, Expr]]]:
        return {q: template(q, self.setting) for q in QUANTITIES if q in self.formula.free_symbols}

    @cached_property
    def arguments(self) -> tuple[Symbol, ...]:
        symbols = self.formula.free_symbols - QUANTITIES.keys() | self.valid.free_symbols - {theta}
        for _, placeholders in self.templates.values():
            symbols = symbols.union({theta}, *(value.free_symbols for value in placeholders.values()))
        return in_order(symbols)

    @cached_property
    def domain(self) -> tuple[Boolean, ...]:
        """What the arguments must satisfy."""
        tests = [sp.Gt(s, 0, evaluate=False) for s in self.arguments if s.is_positive]
        tests += [
            sp.Ge(s, 0, evaluate=False) for s in self.arguments if s.is_nonnegative and not s.is_positive
        ]
        tests += [P < 1, *self.setting.class1.conditions, *self.setting.class2.conditions]
        return tuple(test for test in tests if test.free_symbols <= set(self.arguments))

    @cached_property
    def breaks(self) -> tuple[Expr, ...]:
        """Where a density that the formula has may jump, or be singular."""
        laws = [law_of(quantity, self.setting) for quantity in (pdf1, pdf2) if quantity in self.templates]
        points = dict.fromkeys(point for law in laws for point in law.breaks)
        return tuple(point for point in points if point.free_symbols <= set(self.arguments))

    def quantities(self, values: Values, backend: Backend, *, guarded: bool = False) -> dict[Symbol, Any]:
        found = {}
        for quantity, (formula, placeholders) in self.templates.items():
            own = {name: evaluate(value, values, backend) for name, value in placeholders.items()}
            found[quantity] = evaluate(formula, {**own, theta: values[theta]}, backend, guarded=guarded)
        return found

    def at(self, values: Values, backend: Backend) -> Any:
        """Plain evaluation, with no regard for edges or for the condition of validity."""
        return evaluate(self.formula, {**values, **self.quantities(values, backend)}, backend)

    def enclosure(self, balls: Values) -> arb:
        """For arguments that are themselves balls; nan unless the formula is valid throughout them."""
        value = self.at(balls, INTEGRATING)
        return value if evaluate(self.valid, {**balls, theta: value}, INTEGRATING) else arb.nan()

    def exactly(self, values: Mapping[Symbol, Expr], bits: int) -> arb:
        """At exact arguments, to `bits` if the cap on precision allows; nan where it is not defined."""
        value = arb.nan()
        for attempt, precision in enumerate(rising(bits + 32)):
            with working(precision):
                value, is_true = self._attempt(values, use_algebra=attempt > 0)
            if is_true is False or (attempt >= 2 and value.is_nan()):
                return arb.nan()
            if is_true and (value.is_exact() or value.rel_accuracy_bits() >= bits):
                return value
        return value if is_true else arb.nan()

    def is_at_break(self, values: Mapping[Symbol, Expr]) -> bool:
        point = values.get(theta, sp.S.Zero)
        return bool(point.is_infinite) or any(point == edge.xreplace(values) for edge in self.breaks)

    def _attempt(self, values: Mapping[Symbol, Expr], *, use_algebra: bool) -> tuple[arb, bool | None]:
        balls = {symbol: ball(value) for symbol, value in values.items()}
        exact, formula, valid = dict(values), self.formula, self.valid
        if self.templates:
            self._add_quantities(balls, exact, use_algebra)
        if use_algebra:
            formula = _with_ties_settled(formula, balls, exact)
        value = evaluate(formula, balls, INTEGRATING)
        if use_algebra and value.contains(0) and not formula.has(sp.Integral):
            value = arb(0) if is_zero(exactly_at(_taken(formula, balls), exact)) else value
        if self.is_threshold:
            balls[theta] = value
            if use_algebra:
                exact[theta] = exactly_at(_taken(formula, balls), exact) if value.is_finite() else sp.nan
                valid = _with_ties_settled(valid, balls, exact)
        return value, evaluate(valid, balls, INTEGRATING)

    def _add_quantities(self, balls: dict[Symbol, arb], exact: dict[Symbol, Expr], use_algebra: bool) -> None:
        """From each law's own evaluator, which knows its limits at edges and at infinity."""
        point, laws = exact[theta], {}
        given = tuple((symbol, exact[symbol]) for symbol in self.arguments)
        for quantity in self.templates:
            source, kind = law_of(quantity, self.setting), QUANTITIES[quantity][1]
            law = laws[quantity] = _ball_law(source, tuple(p for p in given if p[0] in source.free_symbols))
            balls[quantity] = law.balls_at(point, [kind])[kind]
            if use_algebra and not (kind == "pdf" and self.is_at_break(exact)):
                exact[quantity] = law.exactly(sp.S(getattr(law.piece_at(point), kind)), point)
        if self.is_on_curve and not (balls[pdf1] + balls[pdf2]).log().is_finite() and self.is_at_break(exact):
            balls[pdf1], balls[pdf2] = _proportion(laws[pdf1], laws[pdf2], point)


@lru_cache(maxsize=64)
def _ball_law(law: Law, values: tuple[tuple[Symbol, Expr], ...]) -> BallLaw:
    # A symbol that the formula lacks has no bearing on it.
    rule = dict.fromkeys(law.free_symbols, sp.S.One) | dict(values)
    return BallLaw(law.map_arguments(lambda value, _: value.xreplace(rule)) if rule else law)


def _proportion(first: BallLaw, second: BallLaw, edge: Expr) -> tuple[arb, arb]:
    """Two numbers in the limiting proportion p1 : p2 at an edge, from the right except at the top."""
    edges = common_edges([first, second])
    for low, high in pairwise(edges):
        if (end := low if compare(edge, edges[-1]) else high) == edge or compare(end, edge) == 0:
            ratio = Ratio(first, second, low, high)
            level = arb.nan() if ratio.is_empty else ratio.at(ExactPoint(end))
            if level.is_finite() or level.is_nan():
                return arb(1), level.exp()
            return (arb(0), arb(1)) if level > 0 else (arb(1), arb(0))
    return arb.nan(), arb.nan()


def _with_ties_settled(formula: Any, balls: Values, exact: Mapping[Symbol, Expr]) -> Any:
    """Balls cannot decide a comparison of equals, so algebra does."""
    ties = {}
    for test in formula.atoms(Relational):
        if test.free_symbols <= exact.keys() and evaluate(test, balls, INTEGRATING) is None:
            with suppress(TypeError, ValueError, Undecided):
                if is_zero(exactly_at(test.lhs - test.rhs, exact)):
                    ties[test] = sp.S(test.rel_op in ("==", "<=", ">="))
    return filled(formula, ties)


def _taken(formula: Expr, balls: Values) -> Expr:
    """The case of a Piecewise that certainly applies; nan if that is not known."""
    while isinstance(formula, sp.Piecewise):
        outcomes = ((value, evaluate(test, balls, INTEGRATING)) for value, test in formula.args)
        formula = next(
            (value if is_true else sp.nan for value, is_true in outcomes if is_true is not False), sp.nan
        )
    return formula
