"""Whether one pair of classes satisfies each part of hypothesis H."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

import sympy as sp
from sympy import Expr

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.signs import compare, sign
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.effort import Fork, GivingUp
from infogap.core.language.atoms import unfold
from infogap.core.language.branching import case_in
from infogap.core.language.logic import Both, plain, rising
from infogap.core.language.printing import shown
from infogap.core.prover.deciding import decide
from infogap.core.prover.differentiating import analytic_throughout
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.monotonicity import way_between
from infogap.core.prover.proof import CALCULUS, SYMPY, Budget
from infogap.derive.closed.monotone import NOT_FINITE, at
from infogap.derive.closed.solving import trend
from infogap.derive.closed.sums import NoForm
from infogap.derive.notation import theta, x
from infogap.derive.paper.setting import Setting
from infogap.derive.typed.forking import parameters_under
from infogap.derive.typed.splitting import switches
from infogap.derive.typed.validity import decide_on
from infogap.errors import Undecided
from infogap.numeric.laws.ball_law import BallLaw
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.sign_pattern import likelihood_ratio_rises
from infogap.proofs.checker.words import Pair
from infogap.proofs.paper.pair_stretches import Known, is_numeric, stretches_of

Check = Callable[[Setting, Known], str]  # it returns its method, if the statement holds


class Fails(Exception):
    """The statement is false for this pair, for the reason given."""


def parts(setting: Setting) -> dict[str, tuple[str, Check]]:
    """By id, each with its title."""
    found: dict[str, tuple[str, Check]] = {
        "support": ("The classes share one interval of support", _support),
        "continuous": ("Both densities are continuous inside it", _continuous),
        "mlr": ("They are positive, and p2/p1 strictly rises", _mlr),
    }
    if is_numeric(setting) and not any(each.free_symbols for each in (setting.prior, *setting.weights)):
        found["interior"] = ("θb lies inside the support", _interior)
    return found


def _support(setting: Setting, known: Known) -> str:
    if not is_numeric(setting):
        if setting.class1.support == setting.class2.support and all(
            c.pdf1 != 0 != c.pdf2 for *_, c in stretches_of(setting, known)
        ):
            return SYMPY
        raise Undecided("it depends on the parameters; give them values")
    for start, end, classes in stretches_of(setting, known):
        for number, density in enumerate((classes.pdf1, classes.pdf2), 1):
            if density == 0:
                raise Fails(f"class {number} has no mass between {shown(start)} and {shown(end)}")
    return "exact arithmetic"


def _continuous(setting: Setting, known: Known) -> str:
    """Each formula is continuous on its stretch, unless it has a jump that could not be located."""
    for (_, join, left), (start, _, right) in pairwise(stretches_of(setting, known)):
        if join != start:
            raise Undecided("it depends on the parameters; give them values")
        for number, pair in enumerate(((left.pdf1, right.pdf1), (left.pdf2, right.pdf2)), 1):
            below, above = (_limit(formula, join, side) for formula, side in zip(pair, "-+", strict=True))
            if sp.oo in (below, above):
                raise Fails(f"the density of class {number} is unbounded at {shown(join)}")
            if below == above or is_zero(below - above):
                continue
            if sign(below - above, INTEGRATING):
                raise Fails(f"the density of class {number} jumps at {shown(join)}")
            raise Undecided(f"cannot tell whether the density of class {number} jumps at {shown(join)}")
    for start, end, classes in stretches_of(setting, known):
        if any(gap.has(theta) for gap in switches(sp.Tuple(classes.pdf1, classes.pdf2))):
            raise Undecided(f"cannot tell whether a density jumps between {shown(start)} and {shown(end)}")
    return "exact arithmetic"


def _masked(density: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """With a positive symbol for each normalising integral, and what each symbol stands for."""
    names = {mass: sp.Dummy(positive=True) for mass in density.atoms(sp.Integral) if not mass.has(theta)}
    return density.xreplace(names), {name: mass for mass, name in names.items()}


def _limit(density: Expr, edge: Expr, side: str) -> Expr:
    """Finite, or ∞."""
    formula, masses = _masked(density)
    try:
        limit = at(formula, edge)
    except NoForm:
        limit = sp.limit(formula, theta, edge, side)
    if limit is not sp.oo and limit.has(*NOT_FINITE, sp.Limit):
        raise Undecided(f"cannot find the limit of a density at {shown(edge)}")
    return limit.xreplace(masses)


def _mlr(setting: Setting, known: Known) -> str:
    for (_, join, left), _ in pairwise(stretches_of(setting, known)):
        for number, density in enumerate((left.pdf1, left.pdf2), 1):
            if is_zero(_limit(density, join, "-")):
                raise Fails(f"the density of class {number} is 0 at {shown(join)}")
    method = _rises(setting, known)
    for number, law in enumerate((setting.class1, setting.class2), 1):
        # Unlike a family's density, a typed one may have a zero inside a piece, which the ratio may hide.
        if law.typed_parts and not _has_no_zero(number, setting, known):
            raise Undecided(f"cannot show that the density of class {number} has no zero")
    return method


def _has_no_zero(number: int, setting: Setting, known: Known) -> bool:
    """Inside the support. A constant factor is not 0, since the density has mass."""
    stretches = stretches_of(setting, known)
    given = [*known, *setting.class1.conditions, *setting.class2.conditions]
    for start, end, classes in stretches:
        density = (classes.pdf1, classes.pdf2)[number - 1].as_independent(theta, as_Add=False)[1]
        density = unfold(_masked(density)[0], only_elementary=True)
        facts = parameters_under(sp.Tuple(density, start, end).free_symbols - {theta}, given)
        interval, formula = OpenInterval(start, end, facts), density.xreplace({theta: x})
        if end != stretches[-1][1] and not facts.sign(_limit(density, end, "-")):
            return False
        with suppress(Fork, GivingUp):
            if interval.sign(formula):
                continue
        goal = rising(0, (interval.seen(formula) or 1) * formula)
        if not decide_on(interval, goal, Budget(solver=2, refutes=False)):
            return False
    return True


def _rises(setting: Setting, known: Known) -> str:
    if is_numeric(setting):
        rises = likelihood_ratio_rises(BallLaw(setting.class1), BallLaw(setting.class2))
        if rises is None:
            raise Undecided("the balls do not settle the sign of the ratio's slope")
        if not rises:
            raise Fails("p2/p1 is undefined, constant or falling somewhere")
        return "balls"
    found = trend(setting, known)
    if found.verdict not in ("always", "never") and (method := _rises_by_prover(setting, known)):
        return method
    if found.verdict == "never":
        raise Fails("p2/p1 rises strictly for no values of the parameters")
    if found.verdict == "conditional":
        raise Undecided(f"it holds {'exactly when' if found.is_exact else 'if'} {found.rises}")
    if found.verdict != "always":
        raise Undecided("it is not known for which parameters it holds; give them values")
    return SYMPY


def _rises_by_prover(setting: Setting, known: Known) -> str:
    """Where both densities have one formula on one support: by the sign of the slope of log(p2/p1)."""
    stretches, laws = stretches_of(setting, known), (setting.class1, setting.class2)
    if len(stretches) != 1 or laws[0].support != laws[1].support:
        return ""
    ((start, end, classes),) = stretches
    first, second, low, high = (
        plain(unfold(each, only_elementary=True)) for each in (classes.pdf1, classes.pdf2, start, end)
    )
    point, words = plain(theta), Pair(*laws)
    given = [*words.conditions, *map(plain, known), *way_between(Hypotheses(), point, [low], [high]).given]
    slope = sp.Add(
        *(side * f.diff(point) / f for side, p in ((1, second), (-1, first)) for f in sp.Mul.make_args(p))
    )
    conditions = Both(*analytic_throughout(first * second, point), rising(0, first), rising(0, second))
    if case_in(first * second) is not None or not decide(conditions, given, Budget(solver=2, refutes=False)):
        return ""
    return CALCULUS if decide(rising(0, slope), given, Budget(solver=2, refutes=False)) else ""


def _interior(setting: Setting, known: Known) -> str:
    landscape = Landscape(setting)
    with landscape.searching():
        best = landscape.bayes_minimum
    if best.doubts:
        raise Undecided("; ".join(best.doubts))
    for edge in (landscape.edges[0], landscape.edges[-1]):
        if best.point.exact is not None and compare(best.point.exact, edge.exact) == 0:
            raise Fails(f"θb = {shown(edge.exact)}, an end of the support")
    return "balls"
