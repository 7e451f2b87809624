"""An integrand's values, its bounds off the real axis, and its integral next to 0 or ±∞."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import sympy as sp
from flint import acb, arb
from sympy import Expr

from infogap.core.balls.compiler import Program, compile_formulas
from infogap.core.balls.complex import ANALYTIC, COMPLEX_BALLS
from infogap.core.balls.constants import ball, rational
from infogap.core.balls.enclosing import tight_exp
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.real import BALLS
from infogap.core.calculus.asymptotics import expand
from infogap.core.calculus.envelopes import Envelope
from infogap.core.calculus.expansions import Coefficient, Expansion, approach
from infogap.core.calculus.monomials import LOG_LOG_T, LOG_T, Monomial, T, ceiling, growth, raised, times
from infogap.core.language.atoms import Atom
from infogap.core.language.logic import x
from infogap.errors import InputError, Undecided

_BORDER = times(T, LOG_T)  # the integral of its reciprocal diverges


class Integrand:
    def __init__(self, program: Program, parameters: Sequence[arb], known: Sequence[Expr | None]) -> None:
        """`known` holds the exact value of each parameter, or None."""
        (variable,) = program.variables
        self._formula = program.outputs[0].xreplace({variable: x})
        self._balls = dict(zip(program.parameters, parameters, strict=True))
        self._exact = {
            symbol: rational(value) if value.is_exact() else exact
            for symbol, value, exact in zip(program.parameters, parameters, known, strict=True)
            if value.is_finite() and (value.is_exact() or (exact is not None and ball(exact).overlaps(value)))
        }
        self._real = program.bind({**BALLS, "exp": tight_exp}, *parameters)
        self.has_expansion = cache(self._has_expansion)

    def __call__(self, point: arb) -> arb:
        return self._real(point)[0]

    @cached_property
    def _analytic(self) -> Expr | None:
        """The formula in functions that take complex boxes."""

        def unknown(node: Expr) -> bool:
            is_call = isinstance(node, sp.Function | sp.Integral) and not isinstance(node, sp.Piecewise)
            return is_call and node.func.__name__ not in ANALYTIC and node.has(x)

        formula = self._formula
        while atoms := [node for node in formula.find(unknown) if isinstance(node, Atom)]:
            formula = formula.xreplace({atom: atom.definition() for atom in atoms})
        return None if formula.find(unknown) else formula

    @cached_property
    def _complex(self) -> Callable[[acb], tuple[acb, ...]]:
        program = compile_formulas((self._analytic,), (x,))
        return program.bind(COMPLEX_BALLS, *(self._balls[symbol] for symbol in program.parameters))

    @cached_property
    def _envelope(self) -> Envelope:
        return Envelope(self._analytic, self._balls)

    @property
    def extends(self) -> bool:
        """Whether it can be evaluated off the real axis."""
        return self._analytic is not None

    def bound(self, box: acb, enough: arb) -> arb:
        """Of its modulus on a box; not finite unless it is analytic there. Below `enough`, any will do."""
        value = acb(self._complex(box)[0])
        plain = value.abs_upper() if value.is_finite() else arb.pos_inf()
        return plain if plain < enough else min(plain, self._envelope.bound(box, enough))

    def range(self, interval: arb) -> arb:
        plain = self(interval)
        if not self.extends or not plain.contains(0):
            return plain
        most = self._envelope.bound(acb(interval), arb(0))
        return arb(0, most) if most < (plain.rad() if plain.is_finite() else arb.pos_inf()) else plain

    def expansion(self, edge: Expr, side: int, distance: arb | None = None) -> Expansion:
        """Times |dx/dt|, so that its integral over t is that over x, as x nears 0 or ±∞."""
        variable = approach(edge, side, distance)
        expansion = expand(self._formula, variable, self._constant)
        return expansion * variable * variable if edge == 0 else expansion

    def _constant(self, part: Expr) -> Coefficient:
        program = compile_formulas((part,), ())
        (value,) = program.bind(BALLS, *(self._balls[symbol] for symbol in program.parameters))()
        is_exact = part.free_symbols <= self._exact.keys()
        return Coefficient(value, exactly_at(part, self._exact) if is_exact else None)

    def _has_expansion(self, edge: Expr, side: int) -> bool:
        """Whether `remainder` is finite close enough to the edge. An integral that diverges is refused."""
        try:
            expansion = self.expansion(edge, side)
        except Undecided:
            return False
        if (
            expansion.terms
            and not expansion.factor.contains(0)
            and growth(times(expansion.terms[0][0], _BORDER)) >= 0
        ):
            raise InputError(
                f"the density has no finite mass: its integral diverges near {edge_in_words(edge)}"
            )
        return self.remainder(edge, side, None).is_finite()

    def remainder(self, edge: Expr, side: int, distance: arb | None, *, any_part: bool = False) -> arb:
        """The integral within `distance` of 0, or from `distance` to ±∞; nan if there is no bound yet.

        With `any_part`, a ball that holds the integral over every part of that range.
        """
        try:
            expansion = self.expansion(edge, side, distance)
            terms = [c.ball * _tail_integral(monomial, expansion.start) for monomial, c in expansion.terms]
        except Undecided:
            return arb.nan()
        return sum((term.union(arb(0)) if any_part else term for term in terms), arb(0))


def edge_in_words(edge: Expr) -> str:
    return "a singular point" if edge == 0 else "infinity"


def _tail_integral(monomial: Monomial, start: arb) -> arb:
    """The integral of a monomial over [start, ∞): exactly for t^p·log(t)^q, and otherwise a bound."""
    exponents = dict(monomial)
    if exponents.keys() <= {LOG_T, LOG_LOG_T}:
        p, q = (exponents.get(term, sp.S.Zero) for term in (LOG_T, LOG_LOG_T))
        rate, shape = ball(-1 - p), ball(q + 1)
        if p == -1:
            return start.log() ** shape / -shape if shape < 0 else arb.nan()
        return (rate * start.log()).gamma_upper(shape) / rate**shape if rate > 0 else arb.nan()
    for rate in (sp.S.One, sp.Rational(1, 16)):
        scaled = times(monomial, raised(T, 1 + rate))
        if growth(scaled) < 0 and (most := ceiling(scaled, start)).is_finite():
            return arb(0).union(most / start ** ball(rate) / ball(rate))
    return arb.nan()
