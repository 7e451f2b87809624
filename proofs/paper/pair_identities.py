"""The paper's identities, on the formulas of one pair of classes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import sympy as sp
from sympy import Expr

from infogap.core.language.atoms import unfold
from infogap.core.language.printing import shown
from infogap.core.prover.identities import vanishes
from infogap.core.prover.proof import SYMPY
from infogap.derive.notation import P, eps_c, lambda1, lambda2, theta, w
from infogap.derive.paper import formulas
from infogap.derive.paper.formulas import Branch, Classes
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.proofs.paper import printed
from infogap.proofs.paper.pair_stretches import Known, stretches_of

Differences = Callable[[Classes], Iterator[Expr]]  # of the two sides of each equation


def prove(differences: Differences, setting: Setting, known: Known) -> str:
    """The method by which they vanish on every stretch."""
    for start, end, classes in stretches_of(setting, known):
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
    quotient = branch.sign * printed.EQ14 / printed.F2
    yield _with_whole_tails(
        lambda each: each.substitute(robustness).diff(theta) - _as_printed(quotient, each), classes
    )


def _eq17(classes: Classes) -> Iterator[Expr]:
    slope = printed.lambda1 * printed.P * (printed.EQ17.rhs - printed.EQ17.lhs)
    yield _with_whole_tails(
        lambda each: each.substitute(formulas.error()).diff(theta) - _as_printed(slope, each), classes
    )


# By id, each with its title.
DIFFERENCES: dict[str, tuple[str, Differences]] = {
    "slopes": ("ε1' = −λ1·p1 and ε2' = λ2·p2", _slopes),
    "eq13": ("Eqs. 13 to 15: ∂α̂/∂θ = f1/f2", partial(_eq13, Branch.PAPER)),
    "eq13-mirrored": ("The mirrored branch: ∂α̂/∂θ = −f1/f2", partial(_eq13, Branch.MIRRORED)),
    "eq17": ("Eq. 17 is ∂e/∂θ = 0", _eq17),
}
