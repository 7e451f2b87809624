"""The integral over the whole line of an analytic function with one hump, for a tail that has no series.

The caller knows where the hump is, and gives bounds in which the large terms have already cancelled. So the
cost does not grow with the parameters, as it would if Arb bounded the function itself.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import acb, arb, ctx

from infogap.core.balls.enclosing import afford, within
from infogap.core.clock import check_clock

_MOST_PANELS = 200  # on each side of the hump, each twice as wide as the last


def outwards(
    height: Callable[[arb], arb], most: Callable[[acb], arb], beyond: Callable[[arb], arb], width: arb
) -> arb:
    """For a hump of about that width at 0.

    `most` bounds its modulus on a box, and is finite only where it is analytic. `beyond` bounds its integral
    from a point outwards.
    """
    afford(20 * ctx.prec * (1 + ctx.prec / 1_000), "this tail")
    tolerance = (width * height(arb(0))).abs_lower() * arb(2) ** -ctx.prec
    if not tolerance > 0:
        return arb.nan()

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

    try:
        value = acb.integral(guarded, start, stop, **tolerances)
    except SystemError as error:  # a signal came just outside the guard
        while isinstance(error, SystemError) and error.__cause__ is not None:
            error = error.__cause__  # type: ignore[assignment]
        held.append(error)
    if held:
        raise held[0]
    return value


def ceiling(logarithm: arb) -> arb:
    """An upper bound on the exponential. Arb's own is loose on a wide ball."""
    return logarithm.upper().exp() if logarithm.is_finite() else arb.nan()


def recalled(function: Callable[..., arb], *balls: arb) -> arb:
    """Both tails, and the ends of neighbouring cells, ask for the same integrals."""
    return _at(function, ctx.prec, *((ball.mid().man_exp(), ball.rad().man_exp()) for ball in balls))


@lru_cache(maxsize=512)
def _at(function: Callable[..., arb], _: int, *parts: tuple[Any, Any]) -> arb:
    return function(*(arb(*part) for part in parts))
