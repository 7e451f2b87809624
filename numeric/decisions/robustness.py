"""The worst risk of a given rule over a set of priors, and its robustness, from its class risks."""

from collections.abc import Callable, Sequence
from functools import cache, reduce

import sympy as sp
from flint import arb

from infogap.core.balls.compiler import bound, compile_formulas
from infogap.core.balls.real import BALLS
from infogap.core.calculus.roots import rising_root
from infogap.derive.notation import P, alpha, w
from infogap.derive.paper import decisions
from infogap.derive.paper.stakes import Interval, Stakes
from infogap.numeric.decisions.rules import balls


def worst_risk(risks: Sequence[arb], intervals: Sequence[Interval]) -> arb:
    """The greatest overall risk for priors within the intervals."""
    return _worst_risk(risks, [balls(ends) for ends in intervals])


def horizon(risks: Sequence[arb], demand: arb, stakes: Stakes) -> arb:
    """α̂, for a demand above the nominal risk and below the largest class risk."""
    classes = list(zip(balls(stakes.priors), balls(stakes.widths), strict=True))
    bounds = compile_formulas(decisions.prior_bounds([P], [w])[0], (P, w, alpha)).bind(BALLS)

    def excess(at: arb) -> arb:
        return _worst_risk(risks, [bounds(prior, width, at) for prior, width in classes]) - demand

    everything = reduce(arb.max, (1 / width for _, width in classes))  # by then U(α) holds every prior
    return rising_root(excess, arb(0), (2 * everything).upper())


def _worst_risk(risks: Sequence[arb], bounds: Sequence[Sequence[arb]]) -> arb:
    """The formula needs the risks in order, which balls may lack. It grows with each, so their ends serve."""
    values: list[arb] = []
    for end in (arb.lower, arb.upper):
        rows = sorted(zip(map(end, risks), bounds, strict=True), key=lambda row: row[0], reverse=True)
        values += _compiled(len(risks))(*(number for risk, ends in rows for number in (risk, *ends)))
    return values[0].union(values[1])


@cache
def _compiled(count: int) -> Callable[..., tuple[arb, ...]]:
    rows = [sp.symbols(f"r{j} low{j} high{j}", real=True) for j in range(count)]
    formula = decisions.worst_risk([row[1:] for row in rows], [row[0] for row in rows])
    return bound(formula, tuple(symbol for row in rows for symbol in row), BALLS)
