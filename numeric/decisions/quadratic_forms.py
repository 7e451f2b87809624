"""Both tails of a quadratic form in normal variables (a generalised chi-square), with rigorous error.

With M its moment generating function, the mass above t is the integral of M(s)·exp(−s·t)/(2πi·s) up any
vertical line just right of 0. Every singularity is real, so the line may be bent. It starts at the saddle
point, where nothing cancels even in a far tail, and leans whichever way the integrand falls. Arb bounds the
error on each straight piece, and `_remainder` bounds all that follows the last one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import acb, arb, ctx

from infogap.core.balls.humps import integral

_GUARD_BITS = 20
# Within 45° of the vertical, so that a normal term still decays.
_DIRECTIONS = (acb(0, 1), acb(0.75, 1), acb(-0.75, 1))


@dataclass(frozen=True)
class Term:
    """The sum of a·z²/2 + b·z over `count` standard normal z, where `linear` is the sum of the b²."""

    a: arb
    linear: arb
    count: int


class QuadraticForm:
    """A constant plus independent terms, at least one of which has a ≠ 0."""

    def __init__(self, terms: Sequence[Term], constant: arb) -> None:
        self.terms, self.constant = terms, constant

    def tails(self, level: arb) -> tuple[arb, arb]:
        """The mass below and above a level, which must lie strictly inside the range of the form."""
        drift = self.constant - level
        mean = drift + sum(term.a * term.count for term in self.terms) / 2
        side = -1 if mean.mid() > 0 else 1
        small = self._tail(drift, side)
        return (small, 1 - small) if side < 0 else (1 - small, small)

    def _tail(self, drift: arb, side: int) -> arb:
        saddle = self._saddle(drift, side)
        if saddle is None:
            return arb.nan()
        start, step = saddle
        goal = arb(2) ** (_GUARD_BITS - ctx.prec)
        here, total = acb(start), acb(0)
        peak = abs(self._integrand(here, drift)(here)) * step
        if peak.rel_accuracy_bits() < 1:
            return arb.nan()
        tolerance = (peak * goal).mid()
        for _ in range(4 * ctx.prec):
            integrand = self._integrand(here, drift)
            ahead = [(here + step * direction).mid() for direction in _DIRECTIONS]
            there = min(ahead, key=lambda s: abs(integrand(s)).mid())
            total += integral(integrand, here, there, abs_tol=tolerance, rel_tol=goal)
            here, step = there, 2 * step
            rest = self._remainder(here, drift)
            if rest < tolerance or not total.is_finite():
                break
        return side * (total.imag + rest.union(-rest)) / arb.pi()

    def _integrand(self, anchor: acb, drift: arb) -> Callable[..., acb]:
        """M(s)·exp(−s·t)/s; nan unless it is analytic throughout the ball s, as Arb's bounds require.

        log M = Σ (b²·s²/(1 − a·s) − log(1 − a·s))/2 has large linear parts that cancel. They are summed
        once, at the anchor, since on a wide ball they would not cancel.
        """
        value, slope, factors = 2 * drift * anchor, acb(2 * drift), []
        for term in self.terms:
            rest = 1 - term.a * anchor
            value += term.linear * anchor * anchor / rest
            slope += term.linear * anchor * (1 + 1 / rest) / rest
            factors.append((acb(term.a), term.linear / (rest * rest), term.count))

        def integrand(s: acb, _analytic: bool = True) -> acb:
            logs, bend, offset = acb(0), acb(0), s - anchor
            for a, weight, count in factors:
                rest = 1 - a * s
                logs += count * rest.log(analytic=True)
                bend += weight / rest
            return ((value + offset * (slope + offset * bend) - logs) / 2).exp() / s

        return integrand

    def _saddle(self, drift: arb, side: int) -> tuple[arb, arb] | None:
        """Roughly where the integrand is least on one side of 0, and the width of its peak there."""
        steepest = max((side * term.a.mid() for term in self.terms), default=arb(0))

        def point(log_odds: arb) -> arb:
            """Sweeps from 0 to the nearest singularity, or to infinity if there is none."""
            odds = log_odds.exp()
            return (side * odds / (1 + odds * steepest) if steepest > 0 else side * odds).mid()

        def slope(s: arb) -> arb:
            total = drift - 1 / s
            for term in self.terms:
                rest = 1 - term.a * s
                total += (term.count * term.a + term.linear * s * (1 + 1 / rest)) / rest / 2
            return side * total

        reach = arb(ctx.prec)
        low, high = -reach, reach
        for _ in range(4 * ctx.prec):
            middle = ((low + high) / 2).mid()
            s = point(middle)
            curvature = 1 / (s * s)
            for term in self.terms:
                rest = 1 - term.a * s
                curvature += (term.count * term.a * term.a / 2 + term.linear / rest) / (rest * rest)
            width, rate = curvature.rsqrt(), slope(s)
            if abs(rate * width) < 0.125:
                return s, width.mid()
            low, high = (middle, high) if rate < 0 else (low, middle)
        return None

    def _remainder(self, s: acb, drift: arb) -> arb:
        """A bound on the integral of the integrand's modulus, from `s` straight up to infinity.

        On the way up every |1 − a·s| grows, and each exponent moves monotonically to its limit.
        """
        widest = max(self.terms, key=lambda term: abs(term.a).mid())
        # One factor is kept back, to make the integral converge.
        exponent = drift * s.real + abs(1 - widest.a * s).log() / 2
        for term in self.terms:
            rest = 1 - term.a * s
            shift = (s * s / rest).real
            if not rest.real > 0:
                shift = shift.max(-(term.a * s.real + 1) / (term.a * term.a))
            exponent += (term.linear * shift - term.count * abs(rest).log()) / 2
        return 2 * exponent.exp() * (abs(widest.a) * s.imag).rsqrt()
