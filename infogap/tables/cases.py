"""The columns of a table, and the true values for one row of inputs. `table` and `check` both ask here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from infogap.api.distributions import Distribution, ball_law, distribution
from infogap.api.problem import Problem, formulation
from infogap.core.balls.values import Value
from infogap.derive.laws.family import MOMENTS, QUANTILES
from infogap.errors import InputError
from infogap.numeric.answers import Answer
from infogap.numeric.laws.ball_law import QUANTITIES, BallLaw
from infogap.numeric.laws.quantiles import quantile
from infogap.tables.inputs import number, parameter_names, with_values

FORMAT = 1

LAWS = ("distribution", "class1", "class2")
PROBLEM = ("class1", "class2", "prior", "weight1", "weight2", "uncertainty")
POINTS = ("x", "probability", "demand", "given_threshold")  # these vary within one distribution or problem
INPUTS = ("distribution", *PROBLEM, *POINTS)
WORDS = (*LAWS, "uncertainty", "regime")  # the other inputs and results are numbers

BAYES_AND_LIMITING = ("bayes_threshold", "bayes_error", "limiting_threshold", "limiting_error")
ROBUST = ("regime", "threshold", "robustness", "worst_prior")
OF_A_LAW = (*QUANTITIES, *QUANTILES, *MOMENTS)
RESULTS = (*OF_A_LAW, *BAYES_AND_LIMITING, *ROBUST)

ENDS = ("_lower", "_upper")
VERDICT = ("certified", "status", "note")
PROVENANCE = ("digits", "reading", "version", "format")
RESERVED = (*INPUTS, *RESULTS, *(name + end for name in RESULTS for end in ENDS), *VERDICT, *PROVENANCE)
# A parameter may take one of these names, as in normal(mean, sd), and the column is then the parameter's.
OVERRIDABLE = ("probability", "logpdf", "hazard", *QUANTILES, *MOMENTS)

_ONLY_A_LIMIT = "the {}threshold is not attained, but the limit from below at an atom"
NOT_UNIQUE = "is not unique"  # in a note, after the name of a threshold

Inputs = Mapping[str, str]


@dataclass(frozen=True)
class Truth:
    values: dict[str, Value | str | None]  # None where there is no such value
    doubts: tuple[str, ...]
    ties: dict[str, tuple[tuple[Value, Value], ...]]  # for a threshold that is not unique, all that serve
    absent: dict[str, str] = field(default_factory=dict)  # for a moment that does not exist, a sentence


def results_for(inputs: Collection[str]) -> tuple[str, ...]:
    """What a table with these inputs holds."""
    if "distribution" in inputs:
        names = QUANTITIES if "x" in inputs else QUANTILES if "probability" in inputs else MOMENTS
        return tuple(name for name in names if name not in inputs)
    if "given_threshold" in inputs:
        return tuple(name for name in ROBUST if name != "threshold")
    return ROBUST if "demand" in inputs else BAYES_AND_LIMITING


def is_input(name: str, row: Collection[str]) -> bool:
    return name in INPUTS or name not in RESERVED or (name in OVERRIDABLE and name + ENDS[0] not in row)


def truth(inputs: Inputs, results: Sequence[str], digits: int, reading: str) -> Truth:
    found = subject(inputs, reading)
    if isinstance(found, Distribution):
        return _of_law(ball_law(found), inputs, results, digits, reading)
    answers: dict[str, Answer[Value]] = {}
    for prefix, solve in (("bayes_", found.bayes), ("limiting_", found.limiting)):
        if any(name.startswith(prefix) for name in results):
            answers[prefix] = solve(digits)
    if set(results) & set(ROBUST):
        demand = number(inputs["demand"], "the demand", reading)
        if demand.is_infinite:
            raise InputError("the demand must be finite")
        if "given_threshold" in inputs:
            threshold = number(inputs["given_threshold"], "the threshold", reading)
            answers[""] = formulation(found).solver.robustness(demand, threshold, digits)
        else:
            answers[""] = found.robust(demand, digits)
    fields = {
        prefix + name: item for prefix, answer in answers.items() for name, item in vars(answer).items()
    }
    limits = [_ONLY_A_LIMIT.format(prefix) for prefix, answer in answers.items() if not answer.attained]
    return Truth(
        {name: fields[name] for name in results},
        tuple(dict.fromkeys((*(doubt for answer in answers.values() for doubt in answer.doubts), *limits))),
        {prefix + "threshold": answer.ties for prefix, answer in answers.items() if answer.ties},
    )


def _of_law(law: BallLaw, inputs: Inputs, results: Sequence[str], digits: int, reading: str) -> Truth:
    values: dict[str, Value] = {}
    absent = {}
    if names := [name for name in results if name in QUANTITIES]:
        values |= law.values(number(inputs["x"], "x", reading), digits, names)
    for name in QUANTILES.keys() & results:
        p = number(inputs["probability"], "the probability", reading)
        values[name] = quantile(law, QUANTILES[name], p, digits)
    if names := [name for name in results if name in MOMENTS]:
        from infogap.numeric.laws.moments import absences, moments

        values |= moments(law, digits, names)
        absent = absences(values, names)
    doubts = () if all(value.certified for value in values.values()) else tuple(sorted(law.doubts))
    return Truth({name: values.get(name) for name in results}, doubts, {}, absent)


def subject(inputs: Inputs, reading: str) -> Distribution | Problem:
    """The distribution or problem of a row. Neighbouring rows share it, and so what has been learnt of it."""
    is_named = "probability" in inputs.get("distribution", "")  # then it may be a parameter
    fixed = (item for item in inputs.items() if item[0] not in POINTS or is_named)
    return _subject(tuple(fixed), reading)


def law_text(inputs: Inputs, column: str, reading: str) -> str:
    """A row's distribution or class, with the values of its parameters."""
    names = parameter_names(inputs[column])
    if missing := [name for name in names if name not in inputs]:
        raise InputError(f"the parameter {missing[0]} has no value")
    return with_values(inputs[column], {name: inputs[name] for name in names}, reading)


@lru_cache(maxsize=32)
def _subject(fixed: tuple[tuple[str, str], ...], reading: str) -> Distribution | Problem:
    inputs = dict(fixed)
    if "distribution" in inputs:
        return distribution(law_text(inputs, "distribution", reading))
    prior, *weights = (number(inputs[name], name, reading) for name in ("prior", "weight1", "weight2"))
    class1, class2 = (law_text(inputs, name, reading) for name in ("class1", "class2"))
    return Problem(class1, class2, prior, weights, inputs["uncertainty"])
