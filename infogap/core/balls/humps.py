"""The integral over the whole line of an analytic function with one hump, for a tail that has no series.

The caller knows where the hump is, and gives bounds in which the large terms have already cancelled. So the
cost does not grow with the parameters, as it would if Arb bounded the function itself.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from flint import acb, arb, ctx

from infogap.core.balls.enclosing import afford, within
from infogap.core.balls.trapezoid import Shape, rule_for
from infogap.core.clock import check_clock

_MOST_PANELS = 200  # on each side of the hump, each twice as wide as the last
_SIGNALS = tuple(map(int, signal.valid_signals()))


def outwards(height: Callable[[arb], arb], shape: Shape) -> arb:
    """By the trapezoidal rule, or by Arb's integrator where the function falls too slowly for that."""
    bits = ctx.prec
    afford(20 * bits * (1 + bits / 1_000), "this tail")
    tolerance = (shape.width * height(arb(0))).abs_lower() * arb(2) ** -bits
    if not tolerance > 0:
        return arb.nan()
    rule = rule_for(shape, tolerance, bits)
    return rule(height) if rule else _by_panels(height, shape, tolerance)


def folded(shape: Shape, knee: int) -> tuple[Callable[[arb], tuple[arb, arb]], Shape]:
    """For an entire function that falls only exponentially to the left: d = u − exp(knee − u) + exp(knee).

    It returns d and its slope as a function of u, and the shape in u, which falls doubly exponentially.
    """
    start = arb(knee).exp()

    def place(u: Any) -> Any:
        bend = start * (-u).expm1()
        return u - bend, 1 + start + bend

    def most(u: acb) -> arb:
        d, slope = place(u)
        return shape.most(d) * slope.abs_upper()

    return place, shape._replace(most=most, beyond=lambda u: shape.beyond(place(u)[0]))


def _by_panels(height: Callable[[arb], arb], shape: Shape, tolerance: arb) -> arb:
    most, beyond, width, _ = shape

    def integrand(d: acb, is_bound: bool) -> acb:
        if not is_bound and d.imag.is_zero() and d.real.rad() < width * 2**-20:
            return acb(height(d.real))
        size = within(most(d))
        return acb(size, size if is_bound else 0)

    total = arb(0)
    for side in (-1, 1):
        start, stop = arb(0), (8 * side * width).mid()
        for _ in range(_MOST_PANELS):
            total += side * integral(integrand, start, stop, abs_tol=tolerance).real
            if (rest := beyond(stop)) < tolerance or not total.is_finite():
                break
            start, stop = stop, 2 * stop
        total += within(rest)
    return total


def integral(
    integrand: Callable[[acb, bool], acb], start: arb | acb, stop: arb | acb, **tolerances: arb
) -> acb:
    """Arb's own. An exception, such as a timeout, cannot pass through Arb, so it is held until the end."""
    held: list[BaseException] = []

    def guarded(d: acb, is_bound: bool) -> acb:
        try:
            if held:
                return acb(0)
            check_clock()
            return integrand(d, is_bound)
        except BaseException as error:
            held.append(error)
            return acb(0)

    with _holding_signals(held):
        try:
            value = acb.integral(guarded, start, stop, **tolerances)
        except SystemError as error:  # `guarded` could not even start, as at the limit of recursion
            held.append(error)
    if held:
        first = held[0]
        while isinstance(first, SystemError) and first.__cause__ is not None:
            first = first.__cause__
        raise first
    return value


@contextmanager
def _holding_signals(held: list[BaseException]) -> Iterator[None]:
    """Handlers still run at once, but what they raise is held. No `try` covers a callback's first step."""
    is_main = threading.current_thread() is threading.main_thread()  # no other thread runs handlers
    handlers = {n: own for n in _SIGNALS if callable(own := signal.getsignal(n))} if is_main else {}
    is_holding = True

    def hold(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as error:
            if not is_holding:
                raise
            held.append(error)

    try:
        for number in handlers:
            signal.signal(number, hold)
        yield
    finally:
        is_holding = False
        for number, own in handlers.items():
            if signal.getsignal(number) is hold:
                signal.signal(number, own)


def ceiling(logarithm: arb) -> arb:
    """An upper bound on the exponential. Arb's own is loose on a wide ball."""
    return logarithm.upper().exp() if logarithm.is_finite() else arb.nan()
