"""What is wrong with a verdict on an inequality, as far as evaluating it at points can show."""

import random
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import mpmath
from flint import ctx
from plain_values import in_balls, in_mpmath

_NOISE = mpmath.mpf(10) ** -25  # below this, a value at 50 digits may be all rounding


class Range(NamedTuple):
    name: str
    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = False
    open_high: bool = False

    def tests(self):
        """Each hypothesis, as the greater side, the lesser side and whether they may not be equal."""
        if self.low is not None:
            yield self.name, str(self.low), self.open_low
        if self.high is not None:
            yield str(self.high), self.name, self.open_high

    def __contains__(self, value):
        above = self.low is None or value > self.low or (value == self.low and not self.open_low)
        return above and (
            self.high is None or value < self.high or (value == self.high and not self.open_high)
        )

    def landmarks(self):
        """The ends, points very near them or far out, and the integers at which functions have corners."""
        found = [Fraction(n) for n in (-1, 0, 1, 2)]
        for end, inward in ((self.low, 1), (self.high, -1)):
            if end is None:
                found += [Fraction(-inward * 10**n) for n in (1, 3, 30)]
            else:
                found += [end, *(end + Fraction(inward, 10**n) for n in (3, 30))]
        return [value for value in found if value in self]

    def draw(self, rng):
        share = Fraction(rng.randrange(1, 2**20), 2**20)
        if rng.random() < 0.25:
            share /= 10 ** rng.choice((1, 2, 4, 8, 16, 45, 100))
            share = rng.choice((share, 1 - share))
        if self.low is not None and self.high is not None:
            return self.low + share * (self.high - self.low)
        odds = 2 * share / (1 - share)
        if self.low is not None:
            return self.low + odds
        return rng.choice((odds, -odds)) if self.high is None else self.high - odds


class Case(NamedTuple):
    """The claim that `greater` exceeds `lesser` on the ranges."""

    kind: str
    greater: str
    lesser: str
    strict: bool
    ranges: tuple[Range, ...]
    rising: bool = False  # whether x < y is a hypothesis too
    false: bool = False  # whether it was built to fail

    @property
    def tests(self):
        order = [("y", "x", True)] if self.rising else []
        return [test for each in self.ranges for test in each.tests()] + order

    @property
    def goal(self):
        return f"{self.greater} {'>' if self.strict else '>='} {self.lesser}"

    @property
    def given(self):
        return [f"{lesser} {'<' if strict else '<='} {greater}" for greater, lesser, strict in self.tests]

    @property
    def gap(self):
        return f"({self.greater}) - ({self.lesser})"

    def admits(self, point):
        inside = all(point[each.name] in each for each in self.ranges)
        return inside and (not self.rising or point["x"] < point["y"])

    def points(self, rng, count):
        """Each landmark of each range, beside landmarks of the others, and then `count` random points."""
        marks = {each.name: each.landmarks() or [each.draw(rng)] for each in self.ranges}
        found = [{n: rng.choice(marks[n]) for n in marks} | {name: v} for name in marks for v in marks[name]]
        found += [{each.name: each.draw(rng) for each in self.ranges} for _ in range(count)]
        if self.rising:
            found = [dict(zip("xy", sorted(point.values()), strict=True)) for point in found]
        return [point for point in found if self.admits(point)]

    def __str__(self):
        return ";".join([self.goal, *self.given])


def violation(case, verdict):
    """Empty if the verdict stands. An invalid one comes with a point too, but claims no truth value."""
    if verdict.verdict == "proved":
        if case.false:
            return "proved, though built to be false"
        point = failing_point(case)
        return f"proved, though false at {_shown(point)}" if point else ""
    if verdict.verdict == "refuted":
        return _fault_in(case, verdict.counterexample.values)
    return ""


def failing_point(case):
    """mpmath searches, at samples and then downhill from the lowest, and `sign` has the last word."""
    rng, seen = random.Random(str(case)), []

    def fails(point):
        with mpmath.workdps(50), suppress(ArithmeticError):
            seen.append((gap := in_mpmath(case.gap, point), point))
            if gap > _NOISE:
                return False
        return sign(case.gap, point, bits=(256, 2048)) in ((-1, "zero") if case.strict else (-1,))

    for point in case.points(rng, 20 * len(case.ranges)):
        if fails(point):
            return point
    for step in range(24 if seen else 0):
        _, lowest = min(seen, key=lambda pair: pair[0])
        stride = Fraction(1, 2 ** (10 + step // 3))
        point = {name: v + (1 + abs(v)) * stride * rng.randint(-512, 512) for name, v in lowest.items()}
        if case.admits(point) and fails(point):
            return point
    return None


def sign(text, point, bits=(256, 2048, 16384)):
    """1 or -1; "zero" if it is exactly so; "tie" if it is zero to hundreds of digits; else None."""
    for precision in bits:
        with ctx.workprec(precision):
            ball = in_balls(text, point)
        if ball > 0 or ball < 0 or ball.is_zero():
            return 1 if ball > 0 else -1 if ball < 0 else "zero"
    if ball.is_finite():
        return "tie" if ball.rad() < 1e-300 else None
    # Balls have no value on the edge of a domain, so there two precisions of mpmath must agree.
    with suppress(ArithmeticError):
        with mpmath.workdps(400):
            rough = in_mpmath(text, point)
        with mpmath.workdps(800):
            fine = in_mpmath(text, point)
        if abs(fine - rough) < abs(fine) * _NOISE:
            return int(mpmath.sign(fine))
        return "tie" if abs(fine) < _NOISE**12 else None
    return None


def _fault_in(case, values):
    """A variable that sympy cancelled has no value, and any should serve."""
    point = {each.name: each.draw(random.Random(0)) for each in case.ranges} | values
    for greater, lesser, strict in case.tests:
        if sign(f"({greater}) - ({lesser})", point) not in ((1,) if strict else (1, "zero", "tie")):
            return f"refuted at {_shown(values)}, which is not confirmed to meet the hypotheses"
    found = sign(case.gap, point)
    if found in ((-1, "zero", "tie") if case.strict else (-1,)):
        return ""
    return f"refuted at {_shown(values)}, where {'it holds' if found else 'balls cannot tell'}"


def _shown(point):
    return ", ".join(f"{name} = {value}" for name, value in point.items())
