"""The value of a definite integral under hypotheses, from an antiderivative that is differentiated back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from infogap.core.balls.signs import sign
from infogap.core.calculus.integrators import INTEGRATORS, guess_by
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.effort import attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.branching import branches, case_in, guarded_branches
from infogap.core.language.logic import (
    Both,
    Untrue,
    cases,
    equal,
    negation_normal,
    ordered,
    replaced,
    rising,
    size,
    x,
)
from infogap.core.prover.differentiating import analytic_throughout
from infogap.core.prover.domains import needs
from infogap.core.prover.ends import limit_at
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.identities import vanishes
from infogap.core.prover.inequalities import Prover
from infogap.core.prover.landmarks import roots_of
from infogap.core.prover.monotonicity import way_between
from infogap.core.prover.proof import Budget
from infogap.core.reading import vet
from infogap.errors import InputError

_SECONDS = 1.5  # for each guess
_MAX_CUTS = 6  # at kinks, one inside another
_DEPTH = 2

# Guesses an antiderivative of a formula in x, between two ends. It is tried before sympy.
Rules = Callable[[Expr, Expr, Expr], Expr | None]


class Integration:
    """The integrand must be defined between the ends. A divergent integral has the value ±∞ or nan."""

    def __init__(self, variable: Symbol, known: Hypotheses, rules: Rules) -> None:
        self.variable, self.known, self._rules = variable, known, rules
        self.antiderivatives: list[Expr] = []  # those that were used
        self._prover = Prover(known, Budget())

    def value(self, integrand: Expr, low: Expr, high: Expr, cuts: int = _MAX_CUTS) -> Expr | None:
        if low == high:
            return sp.S.Zero
        if self._is_below(low, high):
            return self._upwards(integrand, low, high, cuts)
        if self._is_below(high, low):
            found = self._upwards(integrand, high, low, cuts)
            return None if found is None else -found
        # Either end may be the lower, or the two may meet.
        orders = []
        for side, (start, stop) in ((1, (low, high)), (-1, (high, low))):
            if self._proves(ordered(stop, start), self.known):
                continue
            if (found := self._in_case(rising(start, stop), integrand, start, stop, cuts)) is None:
                return None
            orders.append((side * found, rising(start, stop)))
        # A case for the meeting ends alone would seem to a derivative to be a kink.
        meeting = self.known.plus(equal(low, high))
        for last, _ in orders[-1:]:
            if self._prover.defined(last, meeting) is not None and self._proves(equal(last, 0), meeting):
                return cases(*(pair for pair in orders if pair[0] != last), (last, sp.true))
        return cases(*orders, (sp.S.Zero, sp.true))

    def _in_case(self, condition: Boolean, integrand: Expr, low: Expr, high: Expr, cuts: int) -> Expr | None:
        """It must be finite, for the integral may converge in another case."""
        case = Integration(self.variable, self.known.plus(condition), self._rules)
        found = case._upwards(integrand, low, high, cuts)
        self.antiderivatives += case.antiderivatives
        return None if found is None or found.has(sp.oo, -sp.oo, sp.nan) else found

    def _is_below(self, low: Expr, high: Expr) -> bool:
        if low.is_infinite or high.is_infinite:
            return low == -sp.oo or high == sp.oo
        return self._proves(rising(low, high), self.known)

    def _proves(self, statement: Boolean, known: Hypotheses) -> bool:
        return self._prover.statement(negation_normal(statement), known, _DEPTH) is not None

    def _upwards(self, integrand: Expr, low: Expr, high: Expr, cuts: int) -> Expr | None:
        way = way_between(self.known, self.variable, [low], [high])
        if (node := case_in(integrand)) is None:
            return next(self._differences(integrand, low, high, way), None)
        for value, guard in guarded_branches(node):
            if self._proves(guard, way):
                return self._upwards(replaced(integrand, {node: value}), low, high, cuts)
        tests = Both(*(test for _, test in branches(node))).atoms(Relational)
        kinks = (root for test in sp.ordered(tests) for root in roots_of(test.lhs - test.rhs, self.variable))
        for kink in kinks if cuts else ():
            if self._prover.defined(kink, self.known) is None:
                continue
            unsettled = [rising(*pair) for pair in ((low, kink), (kink, high)) if not self._is_below(*pair)]
            if unsettled and not any(self._proves(Untrue(test), self.known) for test in unsettled):
                test = unsettled[0]
                inside, outside = (
                    self._in_case(each, integrand, low, high, cuts - 1) for each in (test, test.negated)
                )
                return (
                    None if inside is None or outside is None else cases((inside, test), (outside, sp.true))
                )
            if not unsettled:
                left, right = (
                    self._upwards(integrand, *ends, cuts - 1) for ends in ((low, kink), (kink, high))
                )
                return None if left is None or right is None else left + right
        return None

    def _differences(self, integrand: Expr, low: Expr, high: Expr, way: Hypotheses) -> Iterator[Expr]:
        """Each antiderivative is analytic between the ends, so its limits there give the integral."""
        for found in self._antiderivatives(integrand, low, high, way):
            top, bottom = (
                limit_at(self._prover, found, self.variable, *end, way) for end in ((high, -1), (low, 1))
            )
            if top is not None and bottom is not None:
                self.antiderivatives.append(found)
                yield top[0] - bottom[0]

    def _antiderivatives(self, integrand: Expr, low: Expr, high: Expr, way: Hypotheses) -> Iterator[Expr]:
        def sign_of(symbol: Symbol) -> dict[str, bool]:
            sides = (("positive", 1), ("negative", -1))
            return {name: True for name, side in sides if self._proves(rising(0, side * symbol), way)}

        symbols = sp.Tuple(integrand, low, high).free_symbols - {self.variable}
        signed = {each: sp.Dummy(real=True, **sign_of(each)) for each in sp.ordered(symbols)}
        t = sp.Dummy(real=True, **sign_of(self.variable))
        plain = {x: self.variable, t: self.variable} | {dummy: symbol for symbol, dummy in signed.items()}
        guessers = [
            partial(
                self._rules, *(each.xreplace(signed | {self.variable: x}) for each in (integrand, low, high))
            ),
            *(
                partial(guess_by, each, unfold(integrand).xreplace(signed | {self.variable: t}), t)
                for each in INTEGRATORS
            ),
        ]
        for guesser in guessers:
            guess = attempt(_SECONDS, guesser)
            if guess is None:
                continue
            found = (
                unfold(guess, only_elementary=True)
                .xreplace(plain)
                .replace(sp.log, lambda z: sp.log(-z if way.seems_negative(z) else z))
            )
            if attempt(2 * _SECONDS, vanishes, found.diff(self.variable) - integrand, sign_of):
                yield vet(found)


def converges(integral: sp.Integral, known: Hypotheses) -> bool:
    """True if it is proper and its integrand is bounded, or if balls enclose it."""
    (variable, low, high), integrand = integral.limits[0], integral.function
    with suppress(InputError):  # which is how quadrature says that it diverges
        if not integral.free_symbols and sign(size(integral) + 1, INTEGRATING):
            return True
    if low.is_infinite or high.is_infinite or integrand.has(sp.Integral):
        return False
    has_cases = case_in(integrand, variable) is not None
    tests = (
        analytic_throughout(integrand, variable)
        if has_cases
        else [need.condition for need in needs(integrand)]
    )
    prover, goal = Prover(known, Budget()), negation_normal(Both(*tests))
    ways = (known.plus(ordered(start, variable, stop)) for start, stop in ((low, high), (high, low)))
    return all(prover.statement(goal, way, _DEPTH) is not None for way in ways)
