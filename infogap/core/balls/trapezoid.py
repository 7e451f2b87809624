"""The trapezoidal rule for an analytic function with one hump, with a proved error.

By residues, step·Σ f(k·step) differs from the integral between two half-way points by an integral round a
rectangle, in which f has a factor under 1/(exp(2π·|Im|/step) − 1), or exp(−2π·|Im|/step) on its two sides.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from flint import acb, arb

from infogap.core.balls.enclosing import size, within
from infogap.core.clock import check_clock

_MOST_WIDTHS = 2**12  # from the hump to either end
_MOST_BOXES = 16  # along the top of the rectangle, before any is halved
_HALVINGS = 4
_RUNGS = (0, 1 / 16, 1 / 4, 1 / 2, 3 / 4, 1)  # of the boxes on its sides, in parts of its height
_NODES_TO_A_BIT = 7  # past this, Gauss's rule on widening panels is cheaper


class Shape(NamedTuple):
    """What is known of a function with a hump of about `width` at 0."""

    most: Callable[[acb], arb]  # bounds its modulus on a box and its mirror image; finite only if analytic
    beyond: Callable[[arb], arb]  # bounds the integral of its modulus from a point outwards
    width: arb
    strip: float  # it is analytic wherever |Im| is at most this, and a wider strip would gain nothing


class Rule(NamedTuple):
    step: arb
    indices: range  # the nodes are these multiples of the step
    error: arb

    def __call__(self, height: Callable[[arb], arb]) -> arb:
        total = self.error / self.step
        for k in self.indices:
            check_clock()
            total += height(k * self.step)
        return total * self.step


def rule_for(shape: Shape, tolerance: arb, bits: int) -> Rule | None:
    """The tolerance is `bits` below the integral. None if that would take too many nodes."""
    low, high = (_end(shape, side, tolerance / 256) for side in (-1, 1))
    if low is None or high is None:
        return None
    width = shape.width.mid()
    height = min(arb(shape.strip), (width * math.sqrt(1.4 * bits)).mid())  # the best for a normal hump
    scale = tolerance * arb(2) ** (bits + bits // 4)
    for _ in range(3):
        top = _along_top(shape, low - 2 * width, high + 2 * width, height, scale)
        step = min(width, (2 * arb.pi() * height / (2 + top / tolerance).log()).mid())
        if top.is_finite() and high - low < _NODES_TO_A_BIT * bits * step:
            first, last = round(size(low / step)), round(size(high / step))
            ends = (first - 0.5) * step, (last + 0.5) * step  # within a step of `low` and `high`
            error = 2 * top / (2 * arb.pi() * height / step).expm1()
            error += sum(2 * _up_side(shape, end, height, step) + shape.beyond(end) for end in ends)
            if error < 2**10 * tolerance:
                return Rule(step, range(first, last + 1), within(error))
        height = (height * 0.6).mid()
    return None


def _end(shape: Shape, side: int, tolerance: arb) -> arb | None:
    """A point at least two widths out, past which the integral is negligible."""
    near, far = 2.0, 16.0
    while not shape.beyond((side * far * shape.width).mid()) < tolerance:
        near, far = far, 2 * far
        if far > _MOST_WIDTHS:
            return None
    for _ in range(4):
        middle = (near + far) / 2
        is_past = shape.beyond((side * middle * shape.width).mid()) < tolerance
        near, far = (near, middle) if is_past else (middle, far)
    return (side * far * shape.width).mid()


def _along_top(shape: Shape, low: arb, high: arb, height: arb, scale: arb) -> arb:
    """Bounds the integral of the modulus. Boxes are halved while that gains much, down to about `scale`."""

    def on(left: arb, right: arb) -> arb:
        return (right - left) * shape.most(acb(left.union(right), height))

    def sharpened(left: arb, right: arb, whole: arb, depth: int) -> arb:
        if whole < scale or not depth:
            return whole
        middle = (left + right) / 2
        first, second = on(left, middle), on(middle, right)
        if 256 * (first + second) > whole:
            return first + second
        return sharpened(left, middle, first, depth - 1) + sharpened(middle, right, second, depth - 1)

    count = min(_MOST_BOXES, math.ceil(size((high - low) / shape.width) / 3))
    places = (low + k * (high - low) / count for k in range(count + 1))
    return sum((sharpened(*ends, on(*ends), _HALVINGS) for ends in pairwise(places)), arb(0))


def _up_side(shape: Shape, place: arb, height: arb, step: arb) -> arb:
    rate, rungs = 2 * arb.pi() / step, pairwise(height * rung for rung in _RUNGS)
    return sum(shape.most(acb(place, low.union(high))) * (-rate * low).exp() for low, high in rungs) / rate
