"""The formulas as a paper would set them out: the errors first, the rest in terms of those."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol

from infogap.core.language.rewriting import filled, without_atoms
from infogap.derive.closed.large_shapes import with_numeric_shapes, with_symbolic_shapes
from infogap.derive.closed.solutions import Equation, odds, odds_of
from infogap.derive.notation import a, b, lambda1, lambda2, theta, u, v
from infogap.derive.paper import formulas
from infogap.derive.paper.explicit import (
    BAYES,
    EXPLICIT,
    LIMITING,
    ROBUST,
    THRESHOLDS,
    has_formula,
    in_shorthand,
    pdf1,
    pdf2,
    quantities,
    with_numbers,
)
from infogap.export.derivation import Derivation, Words
from infogap.export.stand_in_forms import StandIn, found_stand_ins, leading_terms
from infogap.export.stand_ins import APPROXIMATION, SERIES

# name: (its title, its symbol in text, its symbol in LaTeX)
NOTATION = {
    "pdf1": ("Density of class 1", "p1(theta)", r"p_1(\theta)"),
    "pdf2": ("Density of class 2", "p2(theta)", r"p_2(\theta)"),
    "error1": ("Weighted error on class 1", "error1", r"\varepsilon_1(\theta)"),
    "error2": ("Weighted error on class 2", "error2", r"\varepsilon_2(\theta)"),
    "error": ("Nominal error (Eq. 4)", "error", r"\tilde{\varepsilon}(\theta)"),
    "worst_error": ("Worst error at horizon alpha", "worst_error", r"\max_{P_1} \varepsilon(\theta, P_1)"),
    "robustness": ("Robustness (Eq. 5)", "robustness", r"\hat{\alpha}(\varepsilon_c, \theta)"),
    "robustness_derivative": (
        "Its derivative (Eq. 13)",
        "robustness_derivative",
        r"\frac{\partial \hat{\alpha}}{\partial \theta}",
    ),
    "stationarity": ("Stationarity (Eq. 8): zero at the robust threshold", "stationarity", r"f_1(\theta)"),
    "curve_demand": ("Operating curve: the demand", "curve_demand", r"\varepsilon_c(\theta)"),
    "curve_robustness": ("Operating curve: the robustness", "curve_robustness", r"\hat{\alpha}_{rs}(\theta)"),
    "opportuneness": (
        "Opportuneness, with the windfall in place of the demand",
        "opportuneness",
        r"\hat{\beta}(\varepsilon_c, \theta)",
    ),
    "bayes_threshold": ("Bayes threshold", "theta_b", r"\theta_b"),
    "limiting_threshold": ("Limiting threshold", "theta_l", r"\theta_l"),
    "robust_threshold": ("Robust-satisficing threshold", "theta_rs", r"\theta_{rs}"),
    SERIES: ("Robust-satisficing threshold, as a series", "theta_rs", r"\theta_{rs}"),
    APPROXIMATION: ("Robust-satisficing threshold, to a tolerance", "theta_rs", r"\theta_{rs}"),
}

_ABBREVIATIONS = "ABCDFGHJ"
_WORTH_NAMING = 8  # operations saved


class Named(Symbol):
    """Stands for the formula of that name; each rendering has its own notation for it."""


class UserText(str):
    """Text as the user would type it."""


@dataclass
class Entry:
    name: str
    value: Expr | None
    where: list[tuple[Symbol, Expr]] = field(default_factory=list)
    conditions: list[Words] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    note: str = ""
    stand_in: StandIn | None = None  # shown where there is no value


def entries(derivation: Derivation) -> Iterator[Entry]:
    symbolic, values = with_symbolic_shapes(derivation.setting)
    for quantity, density in quantities(symbolic, {pdf1, pdf2}).items():
        yield Entry(quantity.name.lstrip("_"), with_numeric_shapes(without_atoms(density), values))
    short = {a: Named("error1"), b: Named("error2"), u: lambda1 * Named("pdf1"), v: lambda2 * Named("pdf2")}
    for name in EXPLICIT:
        if not has_formula(name, derivation.setting):
            yield Entry(name, None, note=derivation.why_none(name))
            continue
        formula = in_shorthand(name, derivation.setting)
        if name in ("error1", "error2"):
            value = derivation.formula(name)
        else:
            rule = {**short, formulas.error(): Named("error"), -formulas.error(): -Named("error")}
            whole = formula if name == "error" else _with_nominal_error(formula)
            value = with_numbers(filled(whole, short if name == "error" else rule), derivation.setting)
        says = (
            [("the demand above is",), *derivation.conditions(name, without_atoms)[1:]]
            if name == "curve_robustness"
            else derivation.conditions(name, without_atoms)
        )
        yield Entry(name, value, conditions=list(says), note=derivation.status_in_words(name))
    for name in THRESHOLDS:
        yield _threshold(derivation, name)
    found, reasons = found_stand_ins(derivation), derivation.stand_ins.reasons
    for name in derivation.stand_ins.names:
        yield Entry(name, None, note=reasons.get(name, ""), stand_in=found.get(name))


def absence(entry: Entry) -> str:
    """What is said of an entry without a value; nothing if a stand-in speaks for it."""
    if entry.value is not None or entry.stand_in is not None:
        return ""
    return f"{'None' if entry.name in (SERIES, APPROXIMATION) else 'No closed form'}: {entry.note}."


def header(derivation: Derivation) -> Iterator[Words]:
    setting = derivation.setting
    yield "Class 1: ", UserText(setting.class1)
    yield "Class 2: ", UserText(setting.class2)
    first, second = setting.weights
    yield (
        "Prior ",
        setting.prior,
        ", weights ",
        first,
        " and ",
        second,
        f", {setting.model.name} uncertainty.",
    )
    if derivation.domain:
        yield "Throughout", *(part for test in derivation.domain for part in (", ", test)), "."
    for typed, printed in derivation.renamed.items():
        yield f"Your symbol {typed} is written ", Symbol(printed), ", because that name is taken."


def trend_in_words(derivation: Derivation) -> list[Basic | str]:
    trend, ratio = derivation.trend, "The likelihood ratio p2/p1"
    if trend.verdict == "always":
        return [f"{ratio} strictly rises."]
    if trend.verdict == "conditional":
        return [
            f"{ratio} strictly rises {'exactly when' if trend.is_exact else 'at least when'} ",
            trend.rises,
            ".",
        ]
    strictly = "it does not strictly rise" if trend.rises == sp.false else "it is not shown to rise strictly"
    if trend.never_falls == sp.true:
        return [f"{ratio} never falls, but {strictly} on one shared support."]
    if trend.never_falls not in (None, sp.false):
        return [f"{ratio} never falls when ", trend.never_falls, f", but {strictly} on one shared support."]
    return [
        f"{ratio} is not monotone rising." if trend.verdict == "never" else f"{ratio} has an undecided trend."
    ]


def cases_of(value: Expr) -> list[tuple[Expr, Any]]:
    """The cases of a formula, nested ones included. The first whose condition holds applies."""
    if not isinstance(value, sp.Piecewise):
        return [(value, sp.true)]
    return [(part, outer & inner) for case, outer in value.args for part, inner in cases_of(case)]


def _with_nominal_error(formula: Expr) -> Expr:
    """sympy has merged the terms of the nominal error into the sums that hold it."""
    for sign in (1, -1):
        terms = {sign * term for term in formulas.error().args}
        whole = {
            s: s - sp.Add(*terms) + sign * Named("error")
            for s in formula.atoms(sp.Add)
            if terms < set(s.args)
        }
        formula = filled(formula, whole)
    return formula


def _threshold(derivation: Derivation, name: str) -> Entry:
    solved, level = derivation.thresholds[name][0], derivation.fresh("K")
    if solved.value is None:
        leading = leading_terms(derivation) if name == ROBUST and not found_stand_ins(derivation) else None
        return Entry(name, None, equations=derivation.equations(name), note=solved.note, stand_in=leading)

    def finished(formula: Any) -> Any:
        return filled(derivation.finished(formula, name, odds_as=level), {theta: Named(name)})

    conditions = derivation.conditions(name, finished)
    order = sp.Lt(Named(BAYES), Named(LIMITING), evaluate=False)
    parts = [
        finished(filled(solved.value, dict.fromkeys(solved.sides, order))),
        *_tests(conditions),
    ]
    where = [(level, odds_of(derivation.setting))] if solved.value.has(odds) or solved.test.has(odds) else []
    where = where if any(part.has(level) for part in parts) else []
    value, conditions, abbreviations = _abbreviated(parts[0], conditions, derivation)
    note = f"{solved.note}; {derivation.status_in_words(name)}"
    return Entry(name, value, abbreviations + where, conditions, note=note)


def _tests(conditions: list[Words]) -> Iterator[Basic]:
    return (part for words in conditions for part in words if not isinstance(part, str))


def _abbreviated(
    value: Expr, conditions: list[Words], derivation: Derivation
) -> tuple[Expr, list[Words], list[Any]]:
    """Name the repeated parts that save the most."""
    where: list[tuple[Symbol, Expr]] = []
    for letter in _ABBREVIATIONS:
        texts = [
            value,
            *(meaning for _, meaning in where),
            *_tests(conditions),
        ]
        counts = Counter(node for text in texts for node in sp.preorder_traversal(text))
        savings = {
            node: (count - 1) * (sum(1 for _ in sp.preorder_traversal(node)) - 3)
            for node, count in counts.items()
            if count > 1 and isinstance(node, Expr) and not node.has(sp.Piecewise, Named)
        }
        if max(savings.values(), default=0) < _WORTH_NAMING:
            break
        best, symbol = max(savings, key=savings.__getitem__), derivation.fresh(letter)
        value = filled(value, {best: symbol})
        where = [*((name, filled(meaning, {best: symbol})) for name, meaning in where), (symbol, best)]
        conditions = [
            tuple(p if isinstance(p, str) else filled(p, {best: symbol}) for p in c) for c in conditions
        ]
    return value, conditions, where
