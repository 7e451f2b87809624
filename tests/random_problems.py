"""Seeded random problems, each held against the independent oracles and against a related problem.

The Bayes, limiting and most robust thresholds are each the threshold of least worst error over an interval
of priors: P alone, all of [0, 1], and those within the robustness. So one check serves all three.
"""

import random
import re
import signal
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import count_oracle
import mpmath
import numpy as np
import oracle
from family_samples import draw_member, seeded
from mpmath import mp, mpf
from tail_oracle import TOLERANCE, Atoms, Continuous, Unchecked

import infogap as ig
from infogap.derive.laws.catalogue import CATALOGUE, FAMILIES

OUTCOMES = ("right", "wrong", "crashed", "uncertified", "late", "unchecked")
KINDS = {"families": 9, "one family": 3, "mixtures": 3, "counts": 2, "count and density": 1, "typed": 1}
RELATIONS = ("shift", "scale", "swap", "float64")
DIGITS = 30
SEEDS_TO_A_POOL = 2_000  # they share two members of each family, since the oracle's tables are slow to make
TYPED = (
    ("x^A*exp(-B*x)", "0", "inf"),
    ("(1 + A*x)*exp(-B*x)", "0", "inf"),
    ("x^A*exp(-x^2/B)", "0", "inf"),
    ("exp(-x^4/A + x/B)", "-inf", "inf"),
    ("(A + x^2)*exp(-x^2/B)", "-inf", "inf"),
    ("1/(A + x^2)^2", "-inf", "inf"),
    ("1 + A*x^2 + B*x^3", "0", "2"),
    ("A + sin(x)^2", "0", "3"),
    ("x^A/(1 + B*x)", "0", "1"),
)


@dataclass(frozen=True)
class Part:
    """A member of a family, a count or a typed density, with its share of a class and a shift."""

    name: str
    arguments: tuple
    share: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)

    def text(self, origin, unit):
        """That of origin + unit·X, by the family's own parameters where it has such."""
        values, origin = list(self.arguments), origin + unit * self.shift
        names = [name for name, _ in FAMILIES[self.name].parameters] if self.name in FAMILIES else [""]
        if unit > 0 and names[-2:] in (["loc", "scale"], ["mean", "sd"]) and "folded" not in self.name:
            values[-2:], origin, unit = (origin + unit * values[-2], unit * values[-1]), 0, 1
        elif unit > 0 and names[-1] == "scale" and "folded" not in self.name:
            values[-1], unit = unit * values[-1], 1
        text = f"{self.name}({', '.join(map(str, values))})"
        text = text if unit == 1 else f"transformed({text}, {unit}*x)"
        text = text if origin == 0 else f"shifted({text}, {origin})"
        return text if self.share == 1 else f"{self.share}*{text}"

    @property
    def table(self):
        return _table(self.name, self.arguments)


@lru_cache(maxsize=1024)
def _table(name, arguments):
    if name in count_oracle.COUNTS:
        return Atoms(count_oracle.masses(name, arguments))
    if name == "pdf":
        formula = compile(re.sub(r"[\d.]+", r"mpf('\g<0>')", arguments[0]).replace("^", "**"), "", "eval")
        cuts = [mpf(end) for end in arguments[1:]]
        return Continuous(lambda x: eval(formula, vars(mpmath), {"x": x}), cuts, is_normalised=False)
    with mp.workdps(200):  # the cuts must be good to more digits than any point near them
        return Continuous(*oracle.DENSITIES[name](*map(_mpf, arguments)))


def _mpf(number):
    return mpf(number.numerator) / number.denominator


@dataclass(frozen=True)
class Case:
    kind: str
    classes: tuple
    prior: Fraction
    weights: tuple
    model: str
    origin: Fraction  # the problem is posed in origin + unit·x
    unit: Fraction
    reach: float  # where the demand lies between the Bayes and the limiting error
    relation: str

    @property
    def width(self):
        widths = {
            "fractional": self.prior,
            "minority": min(self.prior, 1 - self.prior),
            "constant": Fraction(1),
        }
        return widths[self.model]

    @property
    def arguments(self):
        texts = (" + ".join(part.text(self.origin, self.unit) for part in parts) for parts in self.classes)
        return *texts, str(self.prior), self.weights, self.model

    @property
    def has_atoms(self):
        return any(part.name in count_oracle.COUNTS for parts in self.classes for part in parts)

    def twin(self):
        """A problem with the same errors. Swapped classes are also mirrored, so that class 1 stays below."""
        if self.relation == "swap":
            swapped = {"classes": self.classes[::-1], "prior": 1 - self.prior, "weights": self.weights[::-1]}
            return replace(self, **swapped, origin=-self.origin, unit=-self.unit)
        if self.relation == "shift":
            return replace(self, origin=self.origin - self.unit * Fraction(10_007, 3))
        return replace(self, origin=self.origin * Fraction(7, 3000), unit=self.unit * Fraction(7, 3000))


def case(seed):
    draw = random.Random(seed)

    def pooled(name):
        return seeded(name, seed // SEEDS_TO_A_POOL, draw.randrange(2))

    def member(family=None):
        family = family or draw.choice(CATALOGUE)
        arguments = draw_member(family, pooled(family.name), 0.6).arguments
        return Part(family.name, tuple(Fraction(int(value.p), int(value.q)) for value in arguments))

    def count():
        name = draw.choice(list(count_oracle.COUNTS))
        rng, usual = pooled(name), count_oracle.COUNTS[name][0]
        return Part(name, tuple(f"{float(v) * rng.uniform(0.7, 1.3):.3f}" if "." in v else v for v in usual))

    def typed():
        formula, *ends = draw.choice(TYPED)
        rng = pooled(formula)
        return Part("pdf", (re.sub("[AB]", lambda _: f"{rng.uniform(0.3, 3):.1f}", formula), *ends))

    def mixture():
        share = Fraction(draw.choice([1, 10, 30, 50]), 100)
        return replace(member(), share=share), replace(member(), share=1 - share, shift=shift())

    def shift():
        return Fraction(draw.choice([0, 0, 0, 1, 2, 4, 6, 12, 40]), 4)

    kind, family = draw.choices(list(KINDS), list(KINDS.values()))[0], draw.choice(CATALOGUE)
    classes = {
        "families": lambda: [(member(),), (member(),)],
        "one family": lambda: [(member(family),), (member(family),)],
        "mixtures": lambda: [mixture(), mixture() if draw.random() < 0.3 else (member(),)],
        "counts": lambda: [(count(),), (count(),)],
        "count and density": lambda: [(count(),), (member(),)],
        "typed": lambda: [(typed(),), (member(),)],
    }[kind]()
    draw.shuffle(classes)
    gap, prior = shift(), Fraction(draw.randint(2, 98), 100)
    if draw.random() < 0.15:
        rare = Fraction(1, 10 ** draw.choice([3, 6, 12, 30]))
        prior = draw.choice([rare, 1 - rare])
    unit = Fraction(10) ** draw.choice([0] * 14 + [-100, -30, -6, 6, 30, 100])
    return Case(
        kind,
        (classes[0], tuple(replace(part, shift=part.shift + gap) for part in classes[1])),
        prior,
        (draw.randint(1, 9), draw.randint(1, 9)),
        draw.choice(["fractional", "minority", "constant"]),
        unit * draw.choice([0] * 8 + [-(10**4), 10**9]),
        unit,
        draw.choice([0.01, 0.3, 0.5, 0.7, 0.99]),
        draw.choice(RELATIONS),
    )


class Wrong(Exception):
    """An answer that the oracle, or a related problem, contradicts."""


class Late(BaseException):
    """No `except Exception` may swallow it."""


def require(is_true, message):
    if not is_true:
        raise Wrong(message)


def worst_errors(case, points, priors, side):
    """Eq. 2 at the worse of two priors: a lower or an upper bound."""

    def cdf(parts, side):
        tails = (float(part.share) * part.table.cdf(points - float(part.shift), side) for part in parts)
        return sum(tails) + side * TOLERANCE

    first = case.weights[0] * (1 - cdf(case.classes[0], -side))
    second = case.weights[1] * cdf(case.classes[1], side)
    return np.maximum(*(float(prior) * first + float(1 - prior) * second for prior in priors))


def check_least(case, answer, error, priors, what):
    """The threshold has that worst error, and none on a grid through both classes has less."""
    point = (mpf(str(answer.threshold)) - _mpf(case.origin)) / _mpf(case.unit)
    rounded = round(float(point), 15) if case.has_atoms else float(point)
    rounded -= 0 if answer.attained else 2e-15 * (1 + abs(rounded))
    low, high = (worst_errors(case, np.array([rounded]), priors, side)[0] for side in (-1, 1))
    require(low <= error <= high, f"the {what} error is {float(error)}, and the oracle has {low} to {high}")
    grids = [part.table.grid + float(part.shift) for parts in case.classes for part in parts]
    nearby = np.clip(rounded, -1e300, 1e300) + np.outer([-1, 1], np.geomspace(1e-5, 1, 12)).ravel()
    rivals = np.concatenate([*grids, nearby, [-np.inf, np.inf]])
    errors = worst_errors(case, rivals, priors, 1)
    require(errors.min() >= error, f"the {what} threshold is beaten by {rivals[errors.argmin()]}")
    return point


def check_turn(case, point, prior):
    """In mpmath, the error at this prior falls up to the threshold and rises after it."""
    if case.has_atoms or not 1e-9 < abs(point) < 1e3 or not 1e-40 < prior < 1 - mpf(1e-8):
        return
    step = (abs(point) + abs(_mpf(case.origin / case.unit))) * mpf(10) ** (2 - DIGITS)
    slack = 1e-9 if case.kind == "typed" else 1e-20  # a typed density is normalised in float64
    for side in (-1, 1):
        first, second = (
            weight * sum(_mpf(p.share) * p.table.density(point + side * step - _mpf(p.shift)) for p in parts)
            for weight, parts in zip(case.weights, case.classes, strict=True)
        )
        slope = (1 - prior) * second - prior * first
        require(side * slope >= -slack * prior * first, f"the error does not turn at {point}")


def check(case, bayes, limiting, demand, robust):
    prior = _mpf(case.prior)
    check_turn(case, check_least(case, bayes, mpf(str(bayes.error)), (prior, prior), "Bayes"), prior)
    check_least(case, limiting, mpf(str(limiting.error)), (0, 1), "limiting")
    if robust is not None:
        require(robust.regime == "tradeoff", f"the demand {demand} is called {robust.regime}")
        radius = mpf(str(robust.robustness)) * _mpf(case.width)
        priors = max(0, prior - radius), min(1, prior + radius)
        point = check_least(case, robust, mpf(demand), priors, "robust")
        worst = mpf(str(robust.worst_prior))
        require(abs(abs(worst - prior) - radius) < 1e-28, "the worst prior is not at the horizon")
        check_turn(case, point, worst)


def answers(case, demand=None):
    problem = ig.Problem(*case.arguments)
    bayes, limiting = problem.bayes(DIGITS), problem.limiting(DIGITS)
    least, most = float(bayes.error), float(limiting.error)
    if demand is None and most > least * 1.001 > 1e-290:
        demand = f"{least + case.reach * (most - least):.9e}"
    return problem, [bayes, limiting, demand, demand and problem.robust(demand, DIGITS)]


def relate(case, problem, bayes, limiting, demand, robust):
    """Raises Wrong unless the related problem agrees, and returns the answers to it."""

    def agree(one, other, tolerance, what):
        require(one == other or abs(one - other) <= tolerance * abs(one), f"{what}: {one} against {other}")

    if case.relation == "float64":
        if robust is not None:
            fast = problem.robust(
                [float(demand), *np.linspace(float(bayes.error), float(limiting.error), 9)[1:-1]]
            )
            require(set(fast.regime) == {"tradeoff"}, f"float64 has the regimes {set(fast.regime)}")
            agree(float(robust.robustness), fast.robustness[0], 1e-7, "the robustness in float64")
            if not robust.ties:
                gap = (
                    abs(fast.threshold[0] - float(robust.threshold))
                    if fast.threshold[0] != float(robust.threshold)
                    else 0
                )
                require(
                    gap <= 1e-7 * (abs(fast.threshold[0]) + case.unit), f"float64 has {fast.threshold[0]}"
                )
        return []
    twin = case.twin()
    _, (*pair, _, other) = answers(twin, demand)
    for own, theirs in zip((bayes, limiting), pair, strict=True):
        agree(mpf(str(own.error)), mpf(str(theirs.error)), 1e-28, f"an error after a {case.relation}")
    if robust is not None:
        radii = (mpf(str(a.robustness)) * _mpf(c.width) for a, c in ((robust, case), (other, twin)))
        agree(*radii, 1e-28, f"the robustness after a {case.relation}")
        if not robust.ties and not (case.has_atoms and case.relation == "swap"):
            places = [
                (mpf(str(a.threshold)) - _mpf(c.origin)) / _mpf(c.unit)
                for a, c in ((robust, case), (other, twin))
            ]
            require(
                mpmath.almosteq(*places, 1e-19) or places[0] == places[1],
                f"a {case.relation} gives the thresholds {places}",
            )
    return [*pair, other]


@contextmanager
def within(seconds):
    """Processor time, so that a busy machine makes no problem late."""

    def stop(*_):
        raise Late

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def _outcome(case, seconds):
    with within(seconds):
        problem, found = answers(case)
    with within(seconds), mp.workdps(50):
        related = relate(case, problem, *found)
    try:
        with mp.workdps(50), within(4 * seconds):
            check(case, *found)
    except (Unchecked, Late, ArithmeticError, mp.NoConvergence) as failure:
        return "unchecked", repr(failure)
    doubts = {doubt for answer in (*found, *related) for doubt in getattr(answer, "doubts", ())}
    return "uncertified" if doubts else "right", "; ".join(sorted(doubts))


def outcome(seed, seconds):
    """One of OUTCOMES, and its cause."""
    try:
        return _outcome(case(seed), seconds)
    except Wrong as fault:
        return "wrong", str(fault)
    except (Late, Exception) as failure:
        places = (frame.name for frame in traceback.extract_tb((failure.__cause__ or failure).__traceback__))
        cause = f"{failure!r} in {' > '.join(list(places)[2:22])}"
        if isinstance(failure.__cause__ or failure, Late) or isinstance(failure, ig.OutOfTime):
            return "late", cause
        # A library's exception that was only renamed on its way out still counts as a crash.
        return "uncertified" if isinstance(
            failure, ig.Undecided
        ) and not failure.__cause__ else "crashed", cause
