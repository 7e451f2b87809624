"""The inverse of a formula on an interval where it is analytic and strictly monotone."""

from collections.abc import Iterator

import sympy as sp
from sympy import Expr

from infogap.core.calculus.sampling import value_of
from infogap.core.effort import Fork, attempt
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.landmarks import roots_of
from infogap.derive.laws.flattening import inner_point
from infogap.derive.notation import x
from infogap.derive.typed.splitting import Section, is_below, sections_of
from infogap.errors import InputError

_y = sp.Dummy("y", real=True)
_PAIRS = {
    getattr(sp, name): getattr(sp, f"a{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
_INVERSES = _PAIRS | {inverse: function for function, inverse in _PAIRS.items()}


def inverse_of(section: Section, image: OpenInterval) -> Expr | None:
    """As a formula in x on the image of the section; None if none is found and proved."""
    sample = section.interval.points(image.facts.witness, 3)[1]
    there = {**sample, x: value_of(section.formula, sample)}
    for root in attempt(2, lambda: list(_roots(section.formula, _y))) or ():
        guess = _on_real_branches(root.xreplace({_y: x}), there)
        is_near = abs(value_of(guess, there) - sample[x]) <= 1e-30 * abs(sample[x])
        if is_near and attempt(5, _is_inverse, guess, section, image):
            return guess
    return None


def _roots(formula: Expr, value: Expr) -> Iterator[Expr]:
    """Guesses at the x where a formula has a value. What is wrapped around every x is undone first."""
    parts = [part for part in formula.args if part.has(x)]
    unknown, level = sp.Dummy(real=True), sp.Dummy(real=True)
    if len(parts) == 1 and formula.func in _INVERSES:
        for inside in (_INVERSES[formula.func](value), -_INVERSES[formula.func](value)):  # cos is even
            yield from _roots(parts[0], inside)
    elif len(parts) == 1:
        for inside in roots_of(formula.xreplace({parts[0]: unknown}) - level, unknown):
            yield from _roots(parts[0], inside.xreplace({level: value}))
    else:
        for zero in (formula - level, sp.expand(sp.numer(sp.together(formula - level)))):
            yield from (_over_one_line(root.xreplace({level: value})) for root in roots_of(zero, x))


def _over_one_line(root: Expr) -> Expr:
    """log((1 − y)/y) for log(1/y − 1), which cancels near 1."""
    return root.replace(lambda node: node.is_Add and node.is_rational_function(_y), sp.together)


def _on_real_branches(guess: Expr, there: dict[Expr, object]) -> Expr:
    """sympy's odd root of a negative number is complex."""

    def is_complex(node: Expr) -> bool:
        is_odd_root = node.is_Pow and node.exp.is_Rational and node.exp.q > 1 and node.exp.q % 2
        return bool(is_odd_root and value_of(node.base, there) < 0)

    return guess.replace(is_complex, lambda root: (-1) ** abs(root.exp.p) * (-root.base) ** root.exp)


def _is_inverse(guess: Expr, section: Section, image: OpenInterval) -> bool:
    """It must be analytic, and either undo the formula, or be undone by it and somewhere lie in the section.

    Near such a point it is the inverse, which is analytic too; so the two agree throughout.
    """
    facts, interval = image.facts, section.interval
    claimed = len(facts.claims)
    try:
        is_analytic = len(sections_of(guess, image.low, image.high, facts)) == 1
    except (InputError, Fork):
        is_analytic = False
    if not is_analytic or facts.claims[claimed:]:
        del facts.claims[claimed:]
        return False
    if _is_identity(guess.xreplace({x: section.formula}), interval):
        return True
    points = (
        section.formula.xreplace({x: inner_point(interval.low, interval.high)}),
        inner_point(image.low, image.high),
    )
    backs = (facts.restored(sp.simplify(facts.renamed(guess.xreplace({x: point})))) for point in points)
    return _is_identity(section.formula.xreplace({x: guess}), image) and any(
        is_below(interval.low, back, facts.sign) and is_below(back, interval.high, facts.sign)
        for back in backs
    )


def _is_identity(formula: Expr, interval: OpenInterval) -> bool:
    """Whether it is x throughout. sympy knows only signs, so x is also written in a positive variable."""
    t, low, high = sp.Dummy(positive=True), interval.low, interval.high
    covers = []  # each takes every value in the interval for some t > 0
    for end, side in ((low, 1), (high, -1)):
        if not end.is_infinite:
            covers += [side * t] if interval.facts.sign(end) in (0, side) else []
            covers.append(end + side * t)
    covers += [] if low.is_infinite or high.is_infinite else [(low + high * t) / (1 + t)]
    gaps = [interval.facts.renamed(formula.xreplace({x: y}) - y) for y in dict.fromkeys([*covers, x])]
    return 0 in gaps or any(attempt(0.5, sp.simplify, gap) == 0 for gap in gaps)
