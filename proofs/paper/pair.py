"""The paper for one pair of classes: its identities on their own formulas, and whether H holds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.algebra import is_zero
from infogap.core.balls.signs import compare, sign
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.effort import Fork, GivingUp
from infogap.core.language.atoms import unfold
from infogap.core.language.branching import case_in
from infogap.core.language.logic import Both, in_sympy, names, plain, rising
from infogap.core.language.printing import plain_text, shown
from infogap.core.prover.assumptions import Assumptions
from infogap.core.prover.deciding import decide
from infogap.core.prover.differentiating import analytic_throughout
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.identities import vanishes
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.monotonicity import way_between
from infogap.core.prover.proof import CALCULUS, SYMPY, Budget
from infogap.core.worker import deadline
from infogap.derive.closed.monotone import NOT_FINITE, at
from infogap.derive.closed.solving import trend
from infogap.derive.closed.stretches import cuttings
from infogap.derive.closed.sums import NoForm
from infogap.derive.notation import P, eps_c, lambda1, lambda2, theta, w, x
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch, Classes
from infogap.derive.paper.setting import Setting
from infogap.derive.typed.forking import parameters_under
from infogap.derive.typed.splitting import switches
from infogap.derive.typed.validity import decide_on
from infogap.errors import InputError, Undecided
from infogap.numeric.laws.ball_law import BallLaw, common_edges
from infogap.numeric.thresholds.landscape import Landscape
from infogap.numeric.thresholds.sign_pattern import likelihood_ratio_rises
from infogap.proofs.checker.checking import check
from infogap.proofs.checker.claims import Claim
from infogap.proofs.checker.reading import read_claim
from infogap.proofs.checker.verdicts import Counterexample, Verdict
from infogap.proofs.checker.words import Pair
from infogap.proofs.paper import printed

IDENTITIES, HYPOTHESIS = "The identities, on these densities", "Hypothesis H"

Known = tuple[Boolean, ...]  # what the user assumes of the parameters
Check = Callable[[Setting, Known], str]  # it returns its method, if the statement holds


class _Fails(Exception):
    """The statement is false for this pair, for the reason given."""


def read_given(setting: Setting, given: Sequence[Any]) -> Known:
    """Hypotheses on the parameters of the classes, in their own symbols. They must be able to hold."""
    words = Pair(setting.class1, setting.class2)
    claim = read_claim(Claim("0 <= 0", given), words)
    own = [claim.hypotheses[name] for name in Claim(None, given).hypotheses]
    symbols = {plain(symbol): symbol for symbol in words.symbols}
    if strange := sorted(names(Both(*own)) - symbols.keys(), key=str):
        raise InputError(f"{strange[0]} is not a parameter of either class")
    if not (verdict := check(claim, paper=False)):
        raise (InputError if verdict.verdict == "invalid" else Undecided)(verdict.reason)
    return tuple(part for each in own for part in sp.And.make_args(in_sympy(each).xreplace(symbols)))


def checks(setting: Setting) -> dict[str, tuple[str, str, Check]]:
    """By id: the section, the title and the check."""
    identities: dict[str, tuple[str, Callable[[Classes], Iterator[Expr]]]] = {
        "slopes": ("ε1' = −λ1·p1 and ε2' = λ2·p2", _slopes),
        "eq13": ("Eqs. 13 to 15: ∂α̂/∂θ = f1/f2", partial(_eq13, Branch.PAPER)),
        "eq13-mirrored": ("The mirrored branch: ∂α̂/∂θ = −f1/f2", partial(_eq13, Branch.MIRRORED)),
        "eq17": ("Eq. 17 is ∂e/∂θ = 0", _eq17),
    }
    found = {
        name: (IDENTITIES, title, partial(_identity, each)) for name, (title, each) in identities.items()
    }
    parts: dict[str, tuple[str, Check]] = {
        "support": ("The classes share one interval of support", _support),
        "continuous": ("Both densities are continuous inside it", _continuous),
        "mlr": ("They are positive, and p2/p1 strictly rises", _mlr),
    }
    if _is_numeric(setting) and not any(each.free_symbols for each in (setting.prior, *setting.weights)):
        parts["interior"] = ("θb lies inside the support", _interior)
    return found | {name: (HYPOTHESIS, *part) for name, part in parts.items()}


def run(setting: Setting, name: str, seconds: float, known: Known = ()) -> Verdict:
    with deadline(seconds):
        try:
            return Verdict(name, "proved", methods=(checks(setting)[name][2](setting, known),))
        except _Fails as failure:
            return Verdict(
                name, "refuted", counterexample=Counterexample({}, str(failure)), methods=("counterexample",)
            )


def conclusion(found: Sequence[Verdict], known: Known) -> Verdict:
    """Whether H holds, from the verdicts on its parts."""
    parts = {each.id: each for each in found if each.section == HYPOTHESIS}
    title = "H holds, so the corrected Props. 2 to 4 apply"
    title += " wherever θb is inside the support" if "interior" not in parts else ""
    title += f", given {' and '.join(map(plain_text, known))}" if known else ""
    if failed := [name for name, each in parts.items() if each.verdict == "refuted"]:
        why = Counterexample(
            {}, f"H fails ({', '.join(failed)}), so Props. 2 to 4 are not guaranteed for this pair"
        )
        return Verdict("H", "refuted", title, HYPOTHESIS, counterexample=why, methods=("its parts",))
    if unsure := [name for name, each in parts.items() if not each]:
        return Verdict("H", "undecided", title, HYPOTHESIS, reason=f"undecided: {', '.join(unsure)}")
    return Verdict("H", "proved", title, HYPOTHESIS, methods=("its parts",), lemmas=tuple(parts))


def _is_numeric(setting: Setting) -> bool:
    return not setting.class1.free_symbols | setting.class2.free_symbols


@lru_cache(maxsize=4)
def _stretches(setting: Setting, known: Known) -> list[tuple[Expr, Expr, Classes]]:
    """The intervals on which both classes are analytic, with their formulas in θ."""
    laws = setting.class1, setting.class2
    if not _is_numeric(setting):
        try:
            _, found = cuttings(
                laws, Assumptions(*known, *laws[0].conditions, *laws[1].conditions), for_tails=True
            )
        except NoForm:
            raise Undecided("there are too many ways to order the breaks of the two classes") from None
        return [(each.low, each.high, each.classes) for cutting in found for each in cutting.stretches]
    first, second = sides = [BallLaw(law) for law in laws]
    stretches = []
    for start, end in pairwise(common_edges(sides)):
        one, two = (law.segments.piece(law.segments.find(start)) for law in (first, second))
        parts = ((first, one.sf), (second, two.cdf), (first, one.pdf), (second, two.pdf))
        stretches.append((start, end, Classes(*(law.exactly(formula, theta) for law, formula in parts))))
    return stretches


def _identity(differences: Callable[[Classes], Iterator[Expr]], setting: Setting, known: Known) -> str:
    for start, end, classes in _stretches(setting, known):
        for difference in differences(classes):
            if not vanishes(_within(difference, start, end), _assumptions):
                raise Undecided(f"a residue is left between {shown(start)} and {shown(end)}")
    return SYMPY


def _within(formula: Expr, start: Expr, end: Expr) -> Expr:
    """With θ measured from the edges, so that the sign of each factor under a root shows."""
    offset = sp.Dummy(positive=True)
    place = start + offset if start != -sp.oo else end - offset if end != sp.oo else theta
    formula = unfold(formula)
    roots = [each for each in formula.atoms(sp.Pow) if not each.exp.is_Integer and each.base.has(theta)]
    if not (roots or formula.has(sp.Abs)):
        return formula.xreplace({theta: place})
    if start != -sp.oo and end != sp.oo:
        place = start + (end - start) * offset / (1 + offset)

    def opened(node: Expr) -> Expr:
        return sp.expand_power_base(node.func(sp.factor(node.args[0]), *node.args[1:]), deep=False)

    return formula.xreplace({theta: place}).replace(
        lambda node: isinstance(node, sp.Abs) or (node.is_Pow and not node.exp.is_Integer), opened
    )


def _assumptions(symbol: sp.Symbol) -> dict[str, bool]:
    return {name: True for name in ("positive", "nonnegative") if symbol.assumptions0.get(name)}


def _slopes(classes: Classes) -> Iterator[Expr]:
    yield classes.sf1.diff(theta) + classes.pdf1
    yield classes.cdf2.diff(theta) - classes.pdf2


class _Whole(sp.Function):
    """A tail that is differentiated but not multiplied out, which could take minutes."""

    def _eval_derivative(self, variable: sp.Symbol) -> Expr:
        return _whole(self.args[0].diff(variable))


def _whole(formula: Expr) -> Expr:
    return _Whole(formula) if formula.has(theta) else formula


def _with_whole_tails(difference: Callable[[Classes], Expr], classes: Classes) -> Expr:
    found = difference(replace(classes, sf1=_whole(classes.sf1), cdf2=_whole(classes.cdf2)))
    return found.xreplace({part: sp.Dummy(real=True) for part in found.atoms(_Whole)})


def _as_printed(formula: Expr, classes: Classes) -> Expr:
    """The densities are taken as the derivatives of the tails; `slopes` ties those to the declared ones."""
    meanings = {printed.P: P, printed.eps_c: eps_c, printed.lambda1: lambda1, printed.lambda2: lambda2}
    meanings |= {printed.eps1: lambda1 * classes.sf1, printed.eps2: lambda2 * classes.cdf2}
    return formula.xreplace(
        meanings | {printed.p1: -classes.sf1.diff(theta), printed.p2: classes.cdf2.diff(theta)}
    )


def _eq13(branch: Branch, classes: Classes) -> Iterator[Expr]:
    if classes.sf1 == 0 == classes.cdf2:
        return  # between separable classes α̂ is infinite
    robustness = formulas.linear_robustness(branch).xreplace({w: P})
    quotient = (1 if branch is Branch.PAPER else -1) * printed.EQ14 / printed.F2
    yield _with_whole_tails(
        lambda each: each.substitute(robustness).diff(theta) - _as_printed(quotient, each), classes
    )


def _eq17(classes: Classes) -> Iterator[Expr]:
    slope = printed.lambda1 * printed.P * (printed.EQ17.rhs - printed.EQ17.lhs)
    yield _with_whole_tails(
        lambda each: each.substitute(formulas.error()).diff(theta) - _as_printed(slope, each), classes
    )


def _support(setting: Setting, known: Known) -> str:
    if not _is_numeric(setting):
        if setting.class1.support == setting.class2.support and all(
            c.pdf1 != 0 != c.pdf2 for *_, c in _stretches(setting, known)
        ):
            return SYMPY
        raise Undecided("it depends on the parameters; give them values")
    for start, end, classes in _stretches(setting, known):
        for number, density in enumerate((classes.pdf1, classes.pdf2), 1):
            if density == 0:
                raise _Fails(f"class {number} has no mass between {shown(start)} and {shown(end)}")
    return "exact arithmetic"


def _continuous(setting: Setting, known: Known) -> str:
    """Each formula is continuous on its stretch, unless it has a jump that could not be located."""
    for (_, join, left), (start, _, right) in pairwise(_stretches(setting, known)):
        if join != start:
            raise Undecided("it depends on the parameters; give them values")
        for number, pair in enumerate(((left.pdf1, right.pdf1), (left.pdf2, right.pdf2)), 1):
            below, above = (_limit(formula, join, side) for formula, side in zip(pair, "-+", strict=True))
            if sp.oo in (below, above):
                raise _Fails(f"the density of class {number} is unbounded at {shown(join)}")
            if below == above or is_zero(below - above):
                continue
            if sign(below - above, INTEGRATING):
                raise _Fails(f"the density of class {number} jumps at {shown(join)}")
            raise Undecided(f"cannot tell whether the density of class {number} jumps at {shown(join)}")
    for start, end, classes in _stretches(setting, known):
        if any(gap.has(theta) for gap in switches(sp.Tuple(classes.pdf1, classes.pdf2))):
            raise Undecided(f"cannot tell whether a density jumps between {shown(start)} and {shown(end)}")
    return "exact arithmetic"


def _limit(formula: Expr, edge: Expr, side: str) -> Expr:
    """Finite, or ∞."""
    with suppress(NoForm):
        return at(formula, edge)
    limit = sp.limit(formula, theta, edge, side)
    if limit is not sp.oo and limit.has(*NOT_FINITE, sp.Limit):
        raise Undecided(f"cannot find the limit of a density at {shown(edge)}")
    return limit


def _mlr(setting: Setting, known: Known) -> str:
    for (_, join, left), _ in pairwise(_stretches(setting, known)):
        for number, density in enumerate((left.pdf1, left.pdf2), 1):
            if is_zero(_limit(density, join, "-")):
                raise _Fails(f"the density of class {number} is 0 at {shown(join)}")
    method = _rises(setting, known)
    for number, law in enumerate((setting.class1, setting.class2), 1):
        # Unlike a family's density, a typed one may have a zero inside a piece, which the ratio may hide.
        if law.typed_parts and not _has_no_zero(number, setting, known):
            raise Undecided(f"cannot show that the density of class {number} has no zero")
    return method


def _has_no_zero(number: int, setting: Setting, known: Known) -> bool:
    """Inside the support. A normalising integral is positive, and a constant factor is not 0."""
    stretches = _stretches(setting, known)
    given = [*known, *setting.class1.conditions, *setting.class2.conditions]
    for start, end, classes in stretches:
        density = (classes.pdf1, classes.pdf2)[number - 1].as_independent(theta, as_Add=False)[1]
        masses = {mass: sp.Dummy(positive=True) for mass in density.atoms(sp.Integral)}
        density = unfold(density.xreplace(masses), only_elementary=True)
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
    if _is_numeric(setting):
        rises = likelihood_ratio_rises(BallLaw(setting.class1), BallLaw(setting.class2))
        if rises is None:
            raise Undecided("the balls do not settle the sign of the ratio's slope")
        if not rises:
            raise _Fails("p2/p1 is undefined, constant or falling somewhere")
        return "balls"
    found = trend(setting, known)
    if found.verdict not in ("always", "never") and (method := _rises_by_prover(setting, known)):
        return method
    if found.verdict == "never":
        raise _Fails("p2/p1 rises strictly for no values of the parameters")
    if found.verdict == "conditional":
        raise Undecided(f"it holds {'exactly when' if found.is_exact else 'if'} {found.rises}")
    if found.verdict != "always":
        raise Undecided("it is not known for which parameters it holds; give them values")
    return SYMPY


def _rises_by_prover(setting: Setting, known: Known) -> str:
    """Where both densities have one formula on one support: by the sign of the slope of log(p2/p1)."""
    stretches, laws = _stretches(setting, known), (setting.class1, setting.class2)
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
            raise _Fails(f"θb = {shown(edge.exact)}, an end of the support")
    return "balls"
