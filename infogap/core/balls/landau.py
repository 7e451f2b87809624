"""Landau's distribution in balls. The Laplace transform of its density is s^s."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import acb, arb, arb_mat, arb_poly, ctx

from infogap.core.balls.enclosing import afford, extra, monotone, remembered, within
from infogap.core.balls.humps import ceiling, folded, outwards
from infogap.core.balls.precision import working
from infogap.core.balls.trapezoid import Shape, rule_for
from infogap.core.clock import check_clock

_SEAM = -3  # above it the integral along the cut cancels by less than the guard bits
_GUARD_BITS = 32
_DEPTH = -1_000  # below it the cdf is under exp(−10^434), and is only bounded
_ORIGIN = -5  # patches widen in proportion to their distance from it
_PATCH_BITS = 768  # past this, one integral is much cheaper than a patch
_PATCH_ORDERS = 12  # the derivatives that a patch serves
_BLOCK = 8  # the orders that one pass through the saddle serves
_FORM = 4  # the order of the Taylor form on a wide ball


def landau_p(order: arb, x: arb) -> arb:
    """The cdf, or one of its derivatives."""
    if order.is_zero():
        return monotone(lambda point: _tails(point)[0], x).nonnegative_part()
    if not x.is_finite():
        return arb.nan()
    count, centre, radius = int(order.unique_fmpz()), x.mid(), x.rad()
    value, spread = _at(count, centre), radius * _bound(count + 1, x)
    if centre >= _SEAM and spread > abs(value) / 1024:  # the bound is loose, so it is put off to a high order
        last = radius**_FORM / math.factorial(_FORM) * _bound(count + _FORM, x)
        sizes = (abs(_at(count + k, centre)) * radius**k / math.factorial(k) for k in range(1, _FORM))
        spread = spread.min(last + sum(sizes)) if last < spread else spread
    return value + within(spread)


def log_density(x: arb) -> tuple[arb, arb]:
    """It and its slope on a ball of any width, across which the density may change by a vast factor.

    With s = exp(−x − 1), the density is s times the Laplace transform of a measure on [1, ∞) (Zolotarev).
    So log(density/s) + s rises with x, and so does (slope + 1)/s, the mean of that measure once it is tilted.
    """
    levels, means, saddles = [], [], []
    for end in (x.lower(), x.upper()):
        saddle, density = (-end - 1).exp(), _at(1, end)
        levels.append(density.log() + end + 1 + saddle)
        means.append((_at(2, end) / density + 1) / saddle)
        saddles.append(saddle)
    slope = (means[0] * saddles[1]).union(means[1] * saddles[0]) - 1
    return arb.union(*levels) - arb.union(*saddles) - x - 1, slope


def landau_q(x: arb) -> arb:
    return monotone(lambda point: _tails(point)[1], x).nonnegative_part()


def _tails(x: arb) -> tuple[arb, arb]:
    if not x.is_finite():
        return (x, x) if x.is_nan() else (arb(int(x > 0)), arb(int(x < 0)))
    value = _at(0, x.mid()) + within(x.rad() * _bound(1, x))
    return (value, 1 - value) if x.mid() < _SEAM else (1 + value, -value)


def _at(order: int, x: arb) -> arb:
    """At an exact point. From the seam on, order 0 gives cdf − 1."""
    if x < _DEPTH:  # the bound falls faster than exp(x), so it also bounds its own integral
        return within(_bound(order + 1, x))
    if x >= _SEAM and order < _PATCH_ORDERS and ctx.prec <= _PATCH_BITS:
        value = _from_patch(order, x)
        if value is not None:
            return value
    with extra(_GUARD_BITS):
        if x >= _SEAM:
            return _along_cut(arb(order), x)
        if order < _BLOCK and ctx.prec <= _PATCH_BITS:
            block = _through_saddle(arb(0), arb(_BLOCK), x)
            if order < len(block):
                return block[order]
        return _through_saddle(arb(order), arb(1), x)[0]


def _bound(order: int, x: arb) -> arb:
    """On the size of a derivative, from the modulus of the integrand on either path."""
    low = x.lower()
    # Along the cut, |sin(π·t)| ≤ π·t and t^−t ≤ exp(exp(s − 1) − s·t) for any s.
    bounds = [ceiling(arb(s - 1).exp()) / (low + s) ** (order + 1) for s in range(6) if low + s > 0]
    on_cut = math.factorial(order) * min((bound.upper() for bound in bounds), default=arb.pos_inf())
    if x > 1:
        return on_cut
    c = (-x.upper() - 1).min(arb(-_DEPTH)).exp().max(arb(1))
    on_line = (1.28 * c) ** order * math.factorial(order - 1) * 1.04 * ceiling(c * (c.log() + x.upper()))
    return on_cut if on_cut < on_line else on_line


@remembered
def _through_saddle(first: arb, count: arb, x: arb) -> list[arb]:
    """The inverse transform on the line s = saddle·(1 + i·y), for `count` orders, which share their nodes.

    If no one rule serves them, it gives only the first.
    """
    saddle, orders = (-x - 1).exp(), [first + k for k in range(int(count.unique_fmpz()))]

    def logarithm(y: acb) -> arb:
        """Of the largest modulus among the orders."""
        step = y * acb(0, 1)
        log_w = (1 + step).log(analytic=True)
        power = ((orders[0] - 1) * log_w.real).max((orders[-1] - 1) * log_w.real)
        if abs(y) < 0.25:  # w·log w − w + 1, by Taylor's theorem, where it would cancel on a box
            spread = within(y.abs_upper() / 2)
            return (saddle * step * step / 2 * acb(1 + spread, spread)).real + power
        centre = step.mid()  # and elsewhere by the mean value theorem
        return saddle * ((1 + centre) * centre.log1p() - centre + log_w * (step - centre)).real + power

    def term(y: arb, order: arb) -> acb:
        """That of the lower half is the conjugate."""
        step = acb(0, y)
        return ((saddle * (1 + step) + order - 1) * step.log1p() - saddle * step).exp()

    def beyond(y: arb) -> arb:
        fall = saddle * abs(y).atan() - orders[-1] / (1 + abs(y)) * 2
        return ceiling(logarithm(acb(y))) / fall if fall > 0 else arb.nan()

    def most(y: acb) -> arb:
        return ceiling(logarithm(y)).max(ceiling(logarithm(-y)))

    with extra(-float(x)):
        afford(20 * ctx.prec * (1 + ctx.prec / 1_000), "this tail")
        shape = Shape(most, beyond, 1 / saddle.sqrt(), 0.875)
        unit = (-saddle).exp() / (2 * arb.pi())
        rule = rule_for(shape, (shape.width * arb(2) ** -ctx.prec).mid(), ctx.prec) if count > 1 else None
        if rule is None:
            return [outwards(lambda y: term(y, first).real, shape) * unit * saddle**first]
        totals = [acb(0)] * len(orders)
        for k in range(max(rule.indices.stop, 1 - rule.indices.start)):
            check_clock()
            times = (k in rule.indices) + (k > 0 and -k in rule.indices)
            height, w = term(k * rule.step, first) * times, acb(1, k * rule.step)
            for index in range(len(orders)):
                totals[index], height = totals[index] + height, height * w
        areas = (total.real * rule.step + rule.error for total in totals)
        return [area * unit * saddle**order for area, order in zip(areas, orders, strict=True)]


@remembered
def _along_cut(order: arb, x: arb) -> arb:
    """The integral of (−t)^(order − 1)·t^−t·exp(−x·t)·sin(π·t)/π over t > 0. At order 0 it is cdf − 1."""
    term, shape = _on_cut(order, x, arb(0))
    area = outwards(lambda u: term(u)[1], shape)
    return area if int(order.unique_fmpz()) % 2 else -area


def _on_cut(order: arb, x: arb, reach: arb) -> tuple[Callable[[arb], tuple[arb, arb]], Shape]:
    """t and the integrand, without its sign. The shape holds for every complex x within `reach` of this."""
    start = -(x.max(arb(0)) + 3).log()

    def most(d: acb) -> arb:
        t = (start + d).exp()
        length = ceiling(start + d.real)
        sine = ceiling(arb.pi() * abs(t.imag) + reach * length) * length.min(1 / arb.pi())
        return ceiling((order * (start + d) - t * (start + d + x)).real) * sine

    def beyond(d: arb) -> arb:
        u, least = start + d, x - reach
        if d < 0:  # t < 1/3 and x > −4, so t^−t·exp(−x·t) < 6
            return 6 * ((order + 1) * u).exp()
        fall = u.exp() * (u + least + 1) - order - 1  # of the logarithm, with t for sin(π·t)/π
        return ceiling((order + 1) * u - u.exp() * (u + least)) / fall if fall > 0 else arb.nan()

    place, shape = folded(Shape(most, beyond, arb(0.125), 0.4375 if x < 4 else 0.875), -2)

    def term(u: arb) -> tuple[arb, arb]:
        d, slope = place(u)
        t = (start + d).exp()
        return t, (order * (start + d) - t * (start + d + x)).exp() * t.sin_pi() * slope / arb.pi()

    return term, shape


def _from_patch(order: int, x: arb) -> arb | None:
    """From the Taylor polynomial about a nearby point. Four of those serve each doubling of the distance."""
    mantissa, exponent = map(int, (x - _ORIGIN).mid().man_exp())
    spare = mantissa.bit_length() - 3
    leading, bits = (mantissa << 3) >> (spare + 3), -(-(ctx.prec + _GUARD_BITS) // 64) * 64
    if (patch := _patch(2 * leading + 1, exponent + spare - 1, bits)) is None:
        return None
    centre, derivatives = patch
    terms = derivatives[0].length() - order
    with working(bits):
        step = x - centre
        rest = _bound(order + terms, x.union(centre)) * abs(step) ** terms / math.factorial(terms)
        return derivatives[order](step) + within(rest)


@lru_cache(maxsize=1024)
def _patch(multiple: int, exponent: int, bits: int) -> tuple[arb, list[arb_poly]] | None:
    """The centre, `multiple` half widths from the origin, and the polynomials of cdf − 1 and its derivatives.

    One rule serves every x on a disc, so by Cauchy's estimate its error also bounds that of each coefficient.
    """
    with working(bits):
        half = arb(2) ** exponent
        centre, reach = (multiple * half + _ORIGIN).mid(), 2 * half
        term, shape = _on_cut(arb(0), centre, reach)
        rule = rule_for(shape, arb(2) ** -bits / (abs(centre) + 8), bits)
        if rule is None:
            return None
        count = bits * 3 // 8 + 2 * _PATCH_ORDERS
        nodes, weights = zip(*(term(k * rule.step) for k in rule.indices), strict=True)
        coefficients = [
            (moment if k % 2 else -moment) * rule.step / math.factorial(k) + rule.error / reach**k
            for k, moment in enumerate(_moments(nodes, weights, count))
        ]
        derivatives = [arb_poly(coefficients)]
        for _ in range(_PATCH_ORDERS):
            derivatives.append(derivatives[-1].derivative())
        return centre, derivatives


def _moments(nodes: Sequence[arb], weights: Sequence[arb], count: int) -> list[arb]:
    """Σ weight·node^k for each k below the count, as a product of small powers and large ones."""
    side = math.isqrt(count - 1) + 1

    def powers(first: Sequence[arb], factors: Sequence[arb], rows: int) -> list[Sequence[arb]]:
        found = [first]
        while len(found) < rows:
            check_clock()
            found.append(list(map(arb.__mul__, found[-1], factors)))
        return found

    *small, stride = powers([arb(1)] * len(nodes), nodes, side + 1)
    return list((arb_mat(powers(weights, stride, side)) * arb_mat(small).transpose()).entries()[:count])
