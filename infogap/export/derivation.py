"""Everything that was derived for one setting, in the form that each rendering starts from."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core import worker
from infogap.core.language.printing import plain_text
from infogap.core.language.rewriting import filled, without_atoms
from infogap.derive.closed.large_shapes import with_numeric_shapes, with_symbolic_shapes
from infogap.derive.closed.solutions import Equation, Solved, Trend, odds, odds_of, y
from infogap.derive.laws.law import Law
from infogap.derive.notation import alpha, eps_c, theta
from infogap.derive.paper.distances import provisos
from infogap.derive.paper.explicit import THRESHOLDS, in_order, in_quantities, in_shorthand, written_out
from infogap.derive.paper.setting import Setting
from infogap.errors import OutOfTime, Undecided
from infogap.export.stand_ins import StandIns
from infogap.numeric.functions.checking import Shapes, checked_threshold, checked_trend, proved_threshold
from infogap.numeric.functions.staging import StagedFormula

Words = tuple[Basic | str, ...]  # a sentence, whose mathematics each rendering sets in its own way

_CURVE = ("curve_demand", "curve_robustness")
_SHARE = 0.45  # of the time that is left, for any one search: a slow one must not starve the rest
_PROOF_SECONDS = 30.0  # at most, for any one proof
_OWN_CONDITIONS: dict[str, list[Words]] = {
    "worst_error": [(sp.Ge(alpha, 0, evaluate=False),)],
    "robustness_derivative": [
        ("both densities are continuous at ", theta),
        (eps_c, " is neither the nominal error nor the larger of the two errors"),
    ],
}


@dataclass(frozen=True)
class Derivation:
    setting: Setting
    thresholds: Mapping[str, tuple[Solved, Shapes]]
    trend: Trend
    renamed: Mapping[str, str]  # from the name as typed
    stand_ins: StandIns = field(default_factory=StandIns)
    _formulas: dict[str, Expr | str] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Derivation, (self.setting, self.thresholds, self.trend, self.renamed, self.stand_ins)

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        setting = self.setting
        parts = (setting.class1, setting.class2, setting.prior, *setting.weights)
        return in_order({theta, eps_c, alpha}.union(*(part.free_symbols for part in parts)))

    def formula(self, name: str) -> Expr | None:
        """In sympy's own functions, with nothing abbreviated."""
        if name not in self._formulas:
            self._formulas[name] = self._written_out(name)
        found = self._formulas[name]
        return None if isinstance(found, str) else found

    def why_none(self, name: str) -> str:
        return "" if self.formula(name) is not None else str(self._formulas[name])

    def status(self, name: str) -> str:
        """The explicit formulas solve no equation, so there is none to put them back into."""
        return self.thresholds[name][0].status if name in THRESHOLDS else "derived"

    def status_in_words(self, name: str) -> str:
        checks = self.thresholds[name][0].checks if name in THRESHOLDS else 0
        return {
            "derived": "derived by substitution",
            "proved": "proved",
            "tested": f"only tested, at {checks} point{'s' if checks > 1 else ''}",
            "untested": "neither proved nor tested",
        }[self.status(name)]

    def condition(self, name: str) -> Boolean:
        return self.finished(self.thresholds[name][0].test, name)

    def equations(self, name: str) -> list[Equation]:
        def each(part: Expr | None) -> Expr | None:
            return None if part is None else self.finished(filled(part, {y: self.fresh("y")}), name)

        found = self.thresholds[name][0].equations
        return [Equation(*map(each, (own.zero, own.y, own.low, own.high))) for own in found]

    def finished(self, formula: Any, name: str, *, odds_as: Expr | None = None) -> Any:
        """Part of a threshold's solution, in sympy's functions and the user's symbols."""
        formula = filled(formula, {odds: odds_of(self.setting) if odds_as is None else odds_as})
        return with_numeric_shapes(without_atoms(formula), self.thresholds[name][1])

    def fresh(self, name: str) -> Symbol:
        """A symbol for an abbreviation, which clashes with none of the user's."""
        return Symbol(unused_name(name, self.symbols), real=True)

    @property
    def domain(self) -> list[Boolean]:
        """What the parameters must satisfy for the classes to be distributions."""
        laws = (self.setting.class1, self.setting.class2)
        return domain_of(laws, in_order(set().union(*(law.free_symbols for law in laws))))

    def conditions(self, name: str, finished: Callable[[Any], Any]) -> list[Words]:
        """Beyond the domain of the parameters. `finished` is applied to the tests of a threshold."""
        if name not in THRESHOLDS:
            own = [self._curve_condition()] if name in _CURVE else _OWN_CONDITIONS.get(name, [])
            return [*own, *((words,) for words in provisos(name, self.setting.model))]
        found: list[Words] = [
            (c.says or finished(c.test),)
            if c.unless is None
            else ("p2/p1 never falls (", finished(c.unless), f"), or {c.says}")
            for c in self.thresholds[name][0].conditions
        ]
        return list(dict.fromkeys(found))

    def valid_when(self, name: str) -> str:
        own = self.conditions(name, lambda test: filled(self.finished(test, name), {theta: Symbol(name)}))
        return in_words([*self.domain, *own])

    def _curve_condition(self) -> Words:
        between, monotone = " lies between the Bayes and the limiting threshold", self.trend.never_falls
        if monotone == sp.true:
            return theta, f"{between}; there it is the optimum, because p2/p1 never falls"
        if monotone in (None, sp.false):
            return theta, (
                f"{between}, and is a Bayes threshold of its own worst prior; p2/p1 is not known to be "
                "monotone, so otherwise this is only a stationary branch and not the optimum"
            )
        otherwise = "); otherwise this is only a stationary branch, and may not be the optimum"
        return theta, f"{between}, and p2/p1 never falls (", monotone, otherwise

    def _written_out(self, name: str) -> Expr | str:
        if name in THRESHOLDS:
            solved = self.thresholds[name][0]
            return solved.note if solved.value is None else self.finished(solved.value, name)
        symbolic, values = with_symbolic_shapes(self.setting)
        try:
            return with_numeric_shapes(without_atoms(written_out(name, symbolic)), values)
        except Undecided as reason:
            return str(reason)


def unused_name(name: str, symbols: Collection[Symbol]) -> str:
    while any(symbol.name == name for symbol in symbols):
        name += "_"
    return name


def domain_of(laws: Iterable[Law], symbols: Iterable[Symbol]) -> list[Boolean]:
    """The signs of `symbols`, in that order, and then the laws' own conditions."""
    positive = [sp.Gt(symbol, 0, evaluate=False) for symbol in symbols if symbol.is_positive]
    return list(dict.fromkeys([*positive, *(without_atoms(test) for law in laws for test in law.conditions)]))


def in_words(conditions: Iterable[Words | Basic | str]) -> str:
    """Conditions that must all hold, as one line of plain text."""
    sentences = (each if isinstance(each, tuple) else (each,) for each in conditions)
    texts = (
        "".join(part if isinstance(part, str) else plain_text(part) for part in words) for words in sentences
    )
    return "; ".join(texts) or "always"


def derived(setting: Setting, typed: Mapping[str, Symbol]) -> Derivation:
    thresholds = {}
    for name in THRESHOLDS:
        try:
            thresholds[name] = worker.call(checked_threshold, setting, name, seconds=_budget())
        except Undecided as reason:
            note = (
                "none found in the time allowed" if isinstance(reason, OutOfTime) else f"none found: {reason}"
            )
            thresholds[name] = Solved(None, note=note), {}
    try:
        trend, values = worker.call(checked_trend, setting, seconds=_budget())
    except Undecided:
        trend, values = Trend(None, None, False), {}
    tests = {name: getattr(trend, name) for name in ("rises", "never_falls")}
    trend = replace(
        trend,
        **{name: with_numeric_shapes(without_atoms(t), values) for name, t in tests.items() if t is not None},
    )
    # Proofs come last and apart, so that a slow one costs no formula.
    for name, (solved, shapes) in thresholds.items():
        with suppress(Undecided):
            seconds = min(_budget(), _PROOF_SECONDS)
            if solved.value is not None:
                is_proved = worker.call(proved_threshold, setting, name, solved, shapes, seconds=seconds)
                thresholds[name] = replace(solved, is_proved=is_proved), shapes
    renamed = {name: symbol.name for name, symbol in typed.items() if name != symbol.name}
    return Derivation(setting, thresholds, trend, renamed)


@lru_cache(maxsize=64)
def threshold_of(setting: Setting, name: str) -> tuple[Solved, Shapes]:
    return worker.call(checked_threshold, setting, name)


@lru_cache(maxsize=256)
def staged_formula(setting: Setting, name: str) -> StagedFormula:
    return StagedFormula(
        setting, in_quantities(in_shorthand(name, setting), setting), is_on_curve=name in _CURVE
    )


def _budget() -> float:
    return _SHARE * worker.seconds_left()
