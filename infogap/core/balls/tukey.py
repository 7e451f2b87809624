"""The cdf of Tukey's lambda distribution, which is known only as the inverse of its quantile function."""

from flint import arb, ctx

from infogap.core.balls.enclosing import extra, monotone, remembered


def tukey_cdf(shape: arb, x: arb) -> arb:
    def at_point(point: arb) -> arb:
        if not point.is_finite():
            return arb.nan() if point.is_nan() else arb(int(point > 0))
        with extra(16):  # a Taylor series asks for the same tail many times
            tail = _tail(shape, abs(point))
            return tail if point <= 0 else 1 - tail if point > 0 else tail.union(1 - tail)

    return monotone(at_point, x).nonnegative_part() if shape.is_finite() else arb.nan()


@remembered
def _tail(shape: arb, x: arb) -> arb:
    """The mass beyond x ≥ 0, by Newton's method on an interval that holds its log odds throughout."""

    def logs(y: arb) -> tuple[arb, arb]:
        near = -(-y).exp().log1p()
        return near, near - y

    def excess(y: arb) -> arb:
        ratio = y if shape.is_zero() else -(-shape * y).expm1() / shape
        return (shape * logs(y)[0]).exp() * ratio - x

    def slope(y: arb) -> arb:
        near, far = logs(y)
        return (shape * near + far).exp() + (shape * far + near).exp()

    if shape * x >= 1:
        return arb(0)
    low, high = arb(0), arb(1)
    while not (gap := excess(high)) > 0:
        if not gap < 0 and (high > 2**20 * ctx.prec or not gap.is_finite()):  # x may be at the edge
            return arb(0).union(logs(low)[1].exp())
        low, high = high if gap < 0 else low, 2 * high
    while high - low > arb(2) ** -ctx.prec:
        width, middle = high - low, ((low + high) / 2).mid()
        gap = excess(middle)
        step = middle - gap / slope(low.union(high))
        low, high = middle if gap < 0 else low, middle if gap > 0 else high
        if step.is_finite():
            low, high = max(low, step.lower()), min(high, step.upper())
        if not 4 * (high - low) < 3 * width:
            break
    return logs(low)[1].exp().union(logs(high)[1].exp())
