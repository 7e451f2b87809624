"""Two multivariate Gaussians, seen through ℓ = log(p2/p1), on which every Bayes rule is a set of cuts."""

from collections.abc import Sequence
from functools import cached_property

import sympy as sp
from flint import arb, ctx
from sympy import Expr, ImmutableMatrix

from infogap.core.balls.constants import ball
from infogap.core.balls.real import BALLS
from infogap.core.balls.signs import by_value, compare
from infogap.core.language.atoms import Phi
from infogap.derive.paper.classes import Gaussian
from infogap.derive.paper.discriminants import square_root
from infogap.numeric.decisions.pencil import Pencil
from infogap.numeric.decisions.quadratic_forms import QuadraticForm, Term
from infogap.numeric.decisions.rules import Space, Weights, Zoned
from infogap.numeric.thresholds.points import ExactPoint, Point

_mass_below = sp.Function("mass_below")  # of class 1, by the likelihood ratio

# By the dimension: in a plane, in space, and beyond.
_NAMES = {
    "flat": ("line", "plane", "hyperplane"),
    "closed": ("ellipse", "ellipsoid", "ellipsoid"),
    "open": ("hyperbola", "hyperboloid", "hyperboloid"),
    "parabolic": ("parabola", "paraboloid", "paraboloid"),
    "conic": ("pair of crossing lines", "cone", "cone"),
}


class Gaussians(Space):
    axis = "log(p2/p1)"
    count = 2

    def __init__(self, class1: Gaussian, class2: Gaussian) -> None:
        self.pencil = Pencil(class1, class2)
        self._forms: dict[int, list[QuadraticForm]] = {}
        self._tails: dict[tuple[Expr, int], list[tuple[arb, arb]]] = {}

    @cached_property
    def span(self) -> tuple[Expr, Expr]:
        """The least and the greatest value of ℓ."""
        (wider, narrower), centre = self.pencil.inertia, self.pencil.centre_value
        if centre is None:
            return -sp.oo, sp.oo
        return -sp.oo if narrower else centre, sp.oo if wider else centre

    @cached_property
    def is_stepwise(self) -> bool:  # type: ignore[override]
        """Only identical classes are."""
        return self.span == (0, 0)

    def bayes_rule(self, loss: ImmutableMatrix, weights: Weights, then: Weights | None = None) -> Zoned:
        """Each action's risk is a line in p2/p1, and the rule follows their lower envelope."""
        priorities = [
            [(each[0] * loss[0, i], each[1] * loss[1, i]) for i in range(loss.cols)]
            for each in (weights, then)
            if each
        ]

        def best(candidates: Sequence[int], *, at: Expr | None) -> int:
            """At a ratio, or for None just above the point at which the candidates tie."""

            def rank(i: int) -> list[object]:
                lines = [table[i] for table in priorities]
                keys = [[slope] if at is None else [base + at * slope, slope] for base, slope in lines]
                return [by_value(key) for row in keys for key in row[: 1 if self.is_stepwise else 2]]

            return min(candidates, key=rank)

        if self.is_stepwise:
            return Zoned.taking(
                self,
                [ExactPoint(-sp.oo), ExactPoint(sp.oo)],
                [best(range(loss.cols), at=sp.S.One)],
                loss.cols,
            )
        lines = priorities[0]
        cuts, actions = [self.span[0]], [best(range(loss.cols), at=sp.S.Zero)]
        while True:  # each pass moves to a flatter line
            base, slope = lines[actions[-1]]
            crossings = {
                i: (other - base) / (slope - flatter)
                for i, (other, flatter) in enumerate(lines)
                if compare(flatter, slope) < 0
            }
            ratio = min(crossings.values(), key=by_value, default=sp.oo)
            if compare(level := sp.log(ratio), self.span[1]) >= 0:
                return Zoned.taking(self, list(map(ExactPoint, [*cuts, self.span[1]])), actions, loss.cols)
            action = best([i for i, other in crossings.items() if compare(other, ratio) == 0], at=None)
            if compare(level, self.span[0]) <= 0:
                actions[-1] = action
            else:
                cuts.append(level)
                actions.append(action)

    def masses(self, low: Point, high: Point) -> list[arb]:
        pairs = zip(self._tails_at(low.exact), self._tails_at(high.exact), strict=True)
        return [BALLS["Between"](*below, *above) for below, above in pairs]

    def exact_masses(self, low: Point, high: Point) -> list[Expr] | None:
        start, end = (self._exact_tails(at.exact) or self._mirrored_tails(at.exact) for at in (low, high))
        if start is None or end is None:
            return None
        return [second[0] - first[0] for first, second in zip(start, end, strict=True)]

    def flat_ratios(self) -> list[tuple[Expr, Expr]]:
        return [(sp.S.One, sp.S.One)] if self.is_stepwise else []

    def boundary(self, cuts: Sequence[Expr]) -> str:
        return " and ".join(dict.fromkeys(map(self.boundary_kind, cuts))) or "none"

    def boundary_kind(self, level: Expr) -> str:
        """The name of the set on which ℓ = level."""
        (wider, narrower), centre = self.pencil.inertia, self.pencil.centre_value
        dimension, curved = self.pencil.dimension, wider + narrower
        if self.is_stepwise:
            return "none" if compare(level, sp.S.Zero) else "everywhere"
        if compare(level, self.span[0]) <= 0 or compare(level, self.span[1]) >= 0:
            return "none"
        if dimension == 1:
            return "pair of points" if curved else "point"
        if not curved:
            return _name("flat", dimension)
        if centre is None:
            shape, curved = "parabolic", curved + 1
        elif curved == 1:
            return f"pair of parallel {_name('flat', dimension)}s"
        else:
            shape = "closed" if not (wider and narrower) else "open" if compare(level, centre) else "conic"
        return (
            _name(shape, curved) if curved == dimension else f"cylinder over {_article(_name(shape, curved))}"
        )

    def _exact_tails(self, level: Expr) -> list[tuple[Expr, Expr]] | None:
        if level in (-sp.oo, sp.oo, *self.span):
            below = sp.Integer(level in (sp.oo, self.span[1]))
            return [(below, 1 - below)] * 2
        if any(self.pencil.inertia):
            return None
        distance = square_root(self.pencil.level_shift)
        scores = (level / distance + side * distance / 2 for side in (1, -1))
        return [(Phi(score), Phi(-score)) for score in scores]

    def _mirrored_tails(self, level: Expr) -> list[tuple[Expr, Expr]] | None:
        """Symmetric classes have mirrored laws of ℓ, so ties show although no tail has a closed form."""
        if not self.pencil.is_symmetric:
            return None
        below, above = _mass_below(sp.exp(level)), _mass_below(sp.exp(-level))
        return [(below, 1 - below), (1 - above, above)]

    def _tails_at(self, level: Expr) -> list[tuple[arb, arb]]:
        key = (level, ctx.prec)
        if key not in self._tails:
            if exact := self._exact_tails(level):
                self._tails[key] = [(ball(below), ball(above)) for below, above in exact]
            else:
                self._tails[key] = [form.tails(ball(level)) for form in self._quadratic_forms()]
        return self._tails[key]

    def _quadratic_forms(self) -> list[QuadraticForm]:
        """ℓ = Σ y²/2 − (y − m)²/(2·v) − log(v)/2, with y = z in class 1 and y = m + √v·z in class 2."""
        if ctx.prec not in self._forms:
            modes = [(mode, 1 + mode.excess) for mode in self.pencil.modes()]
            volume = sum(mode.count * mode.excess.log1p() for mode, _ in modes)
            self._forms[ctx.prec] = [
                QuadraticForm(
                    [Term(mode.excess / v, mode.shift / (v * v), mode.count) for mode, v in modes],
                    -(sum(mode.shift / v for mode, v in modes) + volume) / 2,
                ),
                QuadraticForm(
                    [Term(mode.excess, mode.shift * v, mode.count) for mode, v in modes],
                    (sum(mode.shift for mode, _ in modes) - volume) / 2,
                ),
            ]
        return self._forms[ctx.prec]


def _name(shape: str, dimension: int) -> str:
    return _NAMES[shape][min(dimension, 4) - 2]


def _article(name: str) -> str:
    return f"{'an' if name[0] == 'e' else 'a'} {name}"
