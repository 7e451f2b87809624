"""The worst risk of a given rule over a set of priors, and its robustness, from its class risks.

Filling the priors in order of falling risk needs that order, which balls cannot give where risks tie.
The dual form needs none: for the risk t of the class that is filled last, and no less for any other t,
the worst risk is t + Σ (r_j − t)·Q_j with Q_j at its upper bound if r_j > t, and else at its lower one.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

from flint import arb

from infogap.derive.paper.stakes import Interval, Stakes
from infogap.numeric.decisions.rules import balls, dot
from infogap.numeric.laws.segments import in_order


def worst_risk(risks: Sequence[arb], intervals: Sequence[Interval]) -> arb:
    """The greatest overall risk for priors within the intervals."""
    lows, highs = map(balls, zip(*intervals, strict=True))

    def bound(t: arb) -> arb:
        return t + dot(highs, [(r - t).max(0) for r in risks]) + dot(lows, [(r - t).min(0) for r in risks])

    return reduce(arb.min, map(bound, risks))


def horizon(risks: Sequence[arb], demand: arb, stakes: Stakes) -> arb:
    """α̂, for a demand from the nominal risk up to, and not including, the largest class risk."""
    roots = [(demand - start) / rate for start, rate in _lines(risks, stakes) if not start > demand]
    return reduce(arb.max, roots, arb(0))


def _lines(risks: Sequence[arb], stakes: Stakes) -> Iterator[tuple[arb, arb]]:
    """The worst risk is the least of these lines in α: one for each t and each set of priors held at 0."""
    priors, widths = balls(stakes.priors), balls(stakes.widths)
    first_to_vanish = sorted(range(len(risks)), key=lambda j: in_order(stakes.priors[j] / stakes.widths[j]))
    for t in risks:
        excess = [arb(0) if r is t else r - t for r in risks]
        for j in [None, *first_to_vanish]:
            if j is not None:
                excess[j] = excess[j].max(0)
            yield t + dot(priors, excess), dot(widths, [abs(gap) for gap in excess])
