"""The tail of a sharp log-concave peak, at a cost that does not grow with its shape.

This is the integrand of the incomplete gamma and beta functions, measured outwards from their argument.
"""

import math
from typing import NamedTuple

from flint import arb, ctx

from infogap.core.balls.enclosing import afford, within

_RADIUS = 2  # of the circle for Cauchy's bound, in lengths of the stretch that is integrated


class Flank(NamedTuple):
    """(1 + u·t)^a·(1 + v·t)^b·exp(c·t), from t = 0 until a factor vanishes. Either c or v is 0."""

    a: arb
    u: arb
    b: arb
    v: arb
    c: arb

    def reach(self) -> arb | None:
        """Where it has fallen below the precision; None unless that is well short of its branch points."""
        a, u, b, v, c = self
        fall, bend, depth = -(c + a * u + b * v), a * u * u + b * v * v, 0.9 * ctx.prec
        length = (2 * depth / (fall + (fall * fall + 2 * depth * bend).sqrt())).mid()
        return length if a >= 0 and b >= 0 and length > 0 and 8 * length * abs(u).max(abs(v)) < 1 else None

    def integral(self, length: arb, bits: int) -> arb:
        """Up to its reach by a Taylor series, which cancels by twice the `bits`; beyond, by log-concavity."""
        a, b = self.a, self.b
        u, v, c = self.u * length, self.v * length, self.c * length
        slope, twist = c + a * u + b * v, (a + b) * u * v + c * (u + v)
        bends = (power * z * z / (2 - 2 * abs(z)) for power, z in ((a, _RADIUS * u), (b, _RADIUS * v)))
        log_bound = (_RADIUS * abs(slope) + sum(bends)).upper()
        count = bits + math.ceil(float(log_bound) / math.log(_RADIUS)) + 16
        afford(count, "an incomplete gamma or beta function")
        total, last, term, linear, square = arb(0), arb(0), arb(1), u + v, u * v
        for k in range(count):
            share = term / (k + 1)
            total += share
            last, term = term, (slope - linear * k) * share + (twist - square * (k - 1)) * last / (k + 1)
        height = (c + a * u.log1p() + b * v.log1p()).exp()
        fall = -(c + a * u / (1 + u) + b * v / (1 + v))
        rest = height / fall + 2 * log_bound.exp() / arb(_RADIUS) ** count
        return length * (total + within(rest)) if fall > 0 else arb.nan()
