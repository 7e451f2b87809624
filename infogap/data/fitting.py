"""From labelled values to two classes, a prior and their thresholds."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np
from sympy import Expr, Rational

from infogap.api.arguments import Let, Numbers, Progress
from infogap.api.distributions import Distribution
from infogap.api.points import points
from infogap.core.language.printing import shown
from infogap.core.reading import Number
from infogap.data import cautions
from infogap.data.candidates import is_count
from infogap.data.cautions import Remedy
from infogap.data.cutoffs import DIGITS, Cutoff, Question, find_cutoffs
from infogap.data.options import Options
from infogap.data.ranking import Candidate as Candidate
from infogap.data.ranking import Ranking as Ranking
from infogap.data.ranking import rank
from infogap.data.resampling import Bootstrap, resample
from infogap.data.samples import Sample, array_sample, read_sample
from infogap.data.sheets import Skipped
from infogap.derive.paper.setting import read_prior
from infogap.errors import OutOfTime, Undecided, quoted
from infogap.numeric.arrays.float64 import Array

_MOST_WRITTEN = 4_000  # distinct values of an empirical class
_LONGEST_TEXT = 130_000  # that Linux passes as one argument


@dataclass(frozen=True)
class Fit:
    """Estimates from a sample. `Problem(class1, class2, prior, rule=rule)` is the problem that was solved.

    The classes and the prior are text, but an empirical class too long for that is a `Distribution`.
    """

    class1: str | Distribution
    class2: str | Distribution
    prior: str
    auc: float  # the chance that a value of class 2 exceeds one of class 1
    rankings: tuple[Ranking, Ranking]
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
    remedies: tuple[Remedy, ...]
    cutoffs: tuple[Cutoff, ...]  # none if the fitted problem could not be solved
    bootstrap: Bootstrap | None
    question: Question
    digits: int
    marker: str
    axis: str
    values: tuple[Array, Array] = field(compare=False)

    @property
    def rule(self) -> str:
        """As for `Problem`: "threshold" if class 2 lies above it, and else "reversed"."""
        return self.question.rule

    @property
    def is_empirical(self) -> bool:
        """Whether the classes are the data as they are, and not members of a family."""
        return not self.rankings[0].candidates

    @property
    def bayes(self) -> Cutoff | None:
        return next(iter(self._named("bayes")), None)

    @property
    def limiting(self) -> Cutoff | None:
        return next(iter(self._named("limiting")), None)

    @property
    def minimax(self) -> Cutoff | None:
        return next(iter(self._named("minimax")), None)

    @property
    def demands(self) -> tuple[Cutoff, ...]:
        return self._named("demand")

    def _named(self, name: str) -> tuple[Cutoff, ...]:
        return tuple(cutoff for cutoff in self.cutoffs if cutoff.name == name)

    def __repr__(self) -> str:
        first, second = (
            repr(text) if ranking.candidates else f"<the {ranking.size:,} values of {quoted(ranking.label)}>"
            for text, ranking in zip((self.class1, self.class2), self.rankings, strict=True)
        )
        rule = f", rule={self.rule!r}" if self.rule != "threshold" else ""
        notes = [
            *(f"skipped {rows}" for rows in self.skipped),
            *(f"warning: {warning}" for warning in self.warnings),
            *(f"{remedy.purpose.lower()}: {remedy}" for remedy in self.remedies),
        ]
        return "\n  ".join([f"Fit(class1={first}, class2={second}, prior={self.prior!r}{rule})", *notes])


def fit(
    values: Numbers,
    labels: Numbers,
    *,
    class2: object,
    class1: object = None,
    family: str | Sequence[str] | None = None,
    let: Let = (),
    axis: str = "linear",
    prior: Number | None = None,
    weights: Numbers = (0.5, 0.5),
    demand: Number | Numbers = (),
    interval: Numbers | None = None,
    rule: str | None = None,
    bootstrap: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Fit:
    """Fit families to each class by maximum likelihood, choose by AIC, and find the thresholds.

    `class2` is the label of the positive class. `class1` is needed only if there are more than two labels.
    Either may be a list. `family` is one name or several, which `let` may define; or "all", "counts", or
    "empirical" for the data as they are. `axis` may be "log" or "logit".

    `prior` is that of class 1, by default its share of the rows, and `rule` is by default the direction that
    the data show. `demand` is one or several, and `interval` adds the minimax threshold for those priors.
    `bootstrap` is a number of resamples, and `progress` is called with how many are done, and of how many.
    """
    options = Options.of(family, let, axis, prior, weights, demand, interval, rule, bootstrap, seed)
    name = getattr(values, "name", None)  # of a pandas column
    marker = name if isinstance(name, str) else "marker"
    return _fit(options, array_sample(values, labels, class2, class1), marker, progress)


def fit_file(
    path: str | os.PathLike[str],
    *,
    value: str,
    label: str,
    class2: object,
    class1: object = None,
    family: str | Sequence[str] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    let: Let = (),
    axis: str = "linear",
    prior: Number | None = None,
    weights: Numbers = (0.5, 0.5),
    demand: Number | Numbers = (),
    interval: Numbers | None = None,
    rule: str | None = None,
    bootstrap: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Fit:
    """`fit` on the columns `value` and `label` of a CSV file or an xlsx workbook."""
    options = Options.of(family, let, axis, prior, weights, demand, interval, rule, bootstrap, seed)
    sample = read_sample(path, value, label, class2, class1, decimal=decimal, encoding=encoding, sheet=sheet)
    return _fit(options, sample, f"column {value}" if str(value).isdigit() else value, progress)


def _fit(options: Options, sample: Sample, marker: str, progress: Progress | None) -> Fit:
    families, axis, plan = options.families, options.axis, options.plan
    values = np.sort(sample.values[0]), np.sort(sample.values[1])  # so that the order of rows cannot matter
    (first, refit1), (second, refit2) = (
        rank(families, each, label, axis, options.own)
        for each, label in zip(values, sample.labels, strict=True)
    )
    rankings, auc = (first, second), _auc(*values)
    rule = options.rule or ("reversed" if auc < 0.5 else "threshold")
    prior, prior_text = _prior(options, Rational(first.size, first.size + second.size), rule)
    top = axis.ends[1] if families else math.inf
    question = Question(prior, options.weights, rule, options.demands, options.interval, top)
    classes = [
        ranking.candidates[0].distribution if families else points(each)
        for ranking, each in zip(rankings, values, strict=True)
    ]
    warnings = [
        *sample.notes,
        *cautions.about_values(values, rankings, auc, axis),
        *_direction(rule, auc, second),
    ]
    try:
        cutoffs, digits = find_cutoffs(question, classes, values)
    except OutOfTime:
        raise
    except Undecided as error:
        cutoffs, digits, plan = (), DIGITS, None
        warnings.append(f"the fitted problem could not be solved: {error}")
    warnings += cautions.about_cutoffs(rankings, cutoffs)
    remedies: list[Remedy] = []
    if families:
        faults = list(cautions.about_model(values, rankings, cutoffs, axis, is_count(families[0])))
        remedies += cautions.remedies(values, axis, is_count(families[0]), bool(faults) or not cutoffs)
        warnings += faults
    if plan:
        cutoffs, plan = resample(plan, question, cutoffs, values, (refit1, refit2), progress)
        warnings += cautions.about_resamples(plan, cutoffs)
    class1, class2 = map(_as_text, classes, values)
    return Fit(
        class1=class1,
        class2=class2,
        prior=prior_text,
        auc=auc,
        rankings=rankings,
        skipped=sample.skipped,
        warnings=tuple(warnings),
        remedies=tuple(remedies),
        cutoffs=cutoffs,
        bootstrap=plan,
        question=question,
        digits=digits,
        marker=marker,
        axis=axis.name,
        values=values,
    )


def _auc(first: Array, second: Array) -> float:
    """From sorted values. A tie counts as half."""
    below = sum(int(np.searchsorted(first, second, side).sum()) for side in ("left", "right"))
    return below / (2 * len(first) * len(second))


def _direction(rule: str, auc: float, second: Ranking) -> list[str]:
    label = quoted(second.label)
    if auc < 0.5:
        cure = "so the rule is reversed" if rule == "reversed" else "and --rule threshold goes against it"
        return [f"the marker runs the other way: it is lower in {label} (AUC {auc:.3f}), {cure}"]
    if auc > 0.5 and rule == "reversed":
        return [f"the marker is higher in {label} (AUC {auc:.3f}), and --rule reversed goes against it"]
    return []


def _prior(options: Options, share: Expr, rule: str) -> tuple[Expr, str]:
    """Exact, and as text."""
    if options.prior is not None:
        return options.prior, shown(options.prior)
    if options.families:
        text = f"{share.p / share.q:.15g}"
        return read_prior(text), text
    # Cuts of a sample often tie at its own prior. Rounded this way, the text favours the reported one.
    context = Context(25, ROUND_FLOOR if rule == "reversed" else ROUND_CEILING)
    return share, format(context.divide(share.p, share.q), "f")


def _as_text(given: str | Distribution, values: Array) -> str | Distribution:
    if isinstance(given, str) or np.count_nonzero(values[1:] != values[:-1]) >= _MOST_WRITTEN:
        return given
    return text if len(text := str(given)) <= _LONGEST_TEXT else given
