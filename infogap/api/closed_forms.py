"""Closed forms, as users meet them: sympy expressions, exports, and functions for three backends."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core import worker
from infogap.core.reading import Number
from infogap.derive.paper.explicit import NAMES, THRESHOLDS, check_name, has_formula
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided, unknown
from infogap.export.derivation import Derivation, derived, staged_formula, threshold_of
from infogap.export.stand_in_forms import ApproximationForm, StandIn, all_symbols, found_stand_ins
from infogap.export.stand_ins import APPROXIMATION, SERIES, read_order, read_tolerance, stand_ins


class ClosedForms(Mapping[str, Expr | None]):
    """The paper's formulas for two classes, by key or by attribute; None where there is no closed form."""

    error1: Expr | None
    error2: Expr | None
    error: Expr | None
    worst_error: Expr | None
    robustness: Expr | None
    robustness_derivative: Expr | None
    stationarity: Expr | None
    curve_demand: Expr | None
    curve_robustness: Expr | None
    opportuneness: Expr | None
    bayes_threshold: Expr | None
    limiting_threshold: Expr | None
    robust_threshold: Expr | None
    robust_threshold_series: Expr | None  # these two only if they were asked for
    robust_threshold_approximation: Expr | None

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation

    @property
    def _stand_ins(self) -> dict[str, StandIn]:
        return found_stand_ins(self._derivation)

    def __getitem__(self, name: str) -> Expr | None:
        if name in self._derivation.stand_ins.names:
            return self._stand_ins[name].expression if name in self._stand_ins else None
        if name not in NAMES:
            raise KeyError(name)
        return self._derivation.formula(name)

    def __iter__(self) -> Iterator[str]:
        return iter((*NAMES, *self._derivation.stand_ins.names))

    def __len__(self) -> int:
        return len(NAMES) + len(self._derivation.stand_ins.names)

    def _is_found(self, name: str) -> bool:
        return has_formula(name, self._derivation.setting) or self[name] is not None

    def _formula(self, name: str) -> Expr | None:
        if name in (SERIES, APPROXIMATION) and name not in self._derivation.stand_ins.names:
            option = "series=ORDER" if name == SERIES else "approximate=TOLERANCE"
            raise AttributeError(f"{name} was not asked for; call closed_forms({option})")
        if name not in (*NAMES, SERIES, APPROXIMATION):
            raise AttributeError(f"'ClosedForms' object has no attribute {name!r}")
        return self[name]

    if not TYPE_CHECKING:  # or a type checker would accept any name
        __getattr__ = _formula

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @property
    def symbols(self) -> dict[str, sp.Symbol]:
        """The symbols of the formulas by name, for `subs`."""
        return {symbol.name: symbol for symbol in all_symbols(self._derivation)}

    @property
    def valid_when(self) -> dict[str, str]:
        """For each formula that was found, when it is right."""
        found = (name for name in NAMES if self._is_found(name))
        own = {name: each.valid_when for name, each in self._stand_ins.items()}
        return {name: self._derivation.valid_when(name) for name in found} | own

    @property
    def status(self) -> dict[str, str]:
        """For each threshold that was found "proved", "tested" or "untested"; "derived" for the rest.

        A series is "truncated", and has no error bound. An approximation is "certified".
        """
        found = (name for name in NAMES if self._is_found(name))
        own = {name: each.status for name, each in self._stand_ins.items()}
        return {name: self._derivation.status(name) for name in found} | own

    @property
    def error_bound(self) -> Decimal | None:
        """The certified absolute error of `robust_threshold_approximation`, wherever that is valid."""
        form = self._stand_ins.get(APPROXIMATION)
        return Decimal(form.error_bound) if isinstance(form, ApproximationForm) else None

    @property
    def conditions(self) -> dict[str, Boolean]:
        """For each threshold that was found, a sufficient condition in which theta stands for it."""
        return {name: self._derivation.condition(name) for name in THRESHOLDS if self[name] is not None}

    @property
    def equations(self) -> dict[str, list[tuple[sp.Eq, Expr | None, sp.Interval]]]:
        """For each threshold: a reduced equation, what its unknown y stands for, and where it holds."""
        return {
            name: [
                (sp.Eq(found.zero, 0, evaluate=False), found.y, sp.Interval.open(found.low, found.high))
                for found in self._derivation.equations(name)
            ]
            for name in THRESHOLDS
        }

    @property
    def monotone(self) -> str:
        """Whether p2/p1 rises: "always", "conditional", "weakly" (at best), "never" or "undecided"."""
        return self._derivation.trend.verdict

    @property
    def monotone_when(self) -> Boolean | None:
        """A condition on the parameters under which that verdict holds; None if none is known."""
        trend = self._derivation.trend
        return {"undecided": None, "weakly": trend.never_falls}.get(trend.verdict, trend.rises)

    def export(self, format: str = "text") -> str:
        """All the formulas as "text", "latex", "json", or standalone "python", "c" or "r"."""
        from infogap.export import c, json_document, latex, python, r, text

        modules = {"text": text, "latex": latex, "json": json_document, "python": python, "c": c, "r": r}
        if not isinstance(format, str) or format not in modules:
            raise unknown("format", str(format), modules)
        return str(modules[format].render(self._derivation))

    def __repr__(self) -> str:
        return self.export()

    def _repr_markdown_(self) -> str:
        from infogap.export.latex import notebook

        return notebook(self._derivation)


def closed_forms(
    setting: Setting,
    timeout: float | None = 60.0,
    typed: Mapping[str, sp.Symbol] | None = None,
    *,
    series: int | None = None,
    approximate: Number | None = None,
) -> ClosedForms:
    """What is not found within `timeout` is None. `typed` has the symbols by the name that the user gave."""
    order, tolerance = read_order(series), read_tolerance(approximate, setting)
    with worker.deadline(timeout):
        asked = stand_ins(setting, order, tolerance)  # first, so that the searches cannot starve them
        return ClosedForms(replace(derived(setting, typed or {}), stand_ins=asked))


def lambdify(setting: Setting, name: str, backend: str = "numpy") -> Callable[..., Any]:
    """A formula as a function of its symbols. A threshold is nan wherever it is not valid."""
    from infogap.numeric.functions.callables import check_backend, function_of
    from infogap.numeric.functions.checking import staged_threshold

    check_name(name)
    check_backend(backend)
    if name not in THRESHOLDS:
        return function_of(staged_formula(setting, name), name, backend)
    solved, shapes = threshold_of(setting, name)
    if solved.value is None:
        raise Undecided(f"{name} has no closed form here ({solved.note}); solve for it numerically instead")
    return function_of(staged_threshold(setting, solved, shapes), name, backend)
