"""The named formulas of a setting: in terms of its two tails and densities, and written out in full."""

from collections.abc import Callable, Iterator, Sequence

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.rewriting import filled
from infogap.derive.laws.law import Law
from infogap.derive.notation import OUTPUT_SYMBOLS, P, a, b, lambda1, lambda2, theta, w
from infogap.derive.paper import distances, formulas
from infogap.derive.paper.formulas import Classes, cases_of
from infogap.derive.paper.setting import Setting
from infogap.derive.typed.printable import printable
from infogap.errors import Undecided, unknown

EXPLICIT: dict[str, Callable[[], Expr]] = {
    "error1": lambda: a,
    "error2": lambda: b,
    "error": formulas.error,
    "worst_error": formulas.worst_error,
    "robustness": formulas.robustness,
    "robustness_derivative": formulas.robustness_derivative,
    "stationarity": formulas.stationarity,
    "curve_demand": formulas.curve_demand,
    "curve_robustness": formulas.curve_robustness,
    "opportuneness": distances.opportuneness,
}
BAYES, LIMITING, ROBUST = THRESHOLDS = ("bayes_threshold", "limiting_threshold", "robust_threshold")
NAMES = (*EXPLICIT, *THRESHOLDS)

# No symbol of the user's begins with an underscore.
sf1, cdf2, pdf1, pdf2 = sp.symbols("_sf1 _cdf2 _pdf1 _pdf2", real=True)
QUANTITIES = {sf1: (0, "sf"), cdf2: (1, "cdf"), pdf1: (0, "pdf"), pdf2: (1, "pdf")}  # (class, quantity)

MAX_CASES = 120


def check_name(name: str) -> None:
    if name not in NAMES:
        raise unknown("formula", str(name), NAMES)


def in_shorthand(name: str, setting: Setting) -> Expr:
    """An explicit formula for the setting's info-gap model. It raises Undecided if that model has none."""
    if setting.model.is_linear or name not in distances.FOR_ANY_DISTANCE:
        return EXPLICIT[name]()
    return distances.FOR_ANY_DISTANCE[name](setting.model)


def has_formula(name: str, setting: Setting) -> bool:
    """Whether the name is that of an explicit formula, and the setting's model has it."""
    return name in EXPLICIT and (
        name != "worst_error" or setting.model.is_linear or bool(setting.model.reach)
    )


def with_numbers(formula: Expr, setting: Setting) -> Expr:
    """With the setting's prior, weights and info-gap model put in."""
    given = {w: setting.width, P: setting.prior, lambda1: setting.weights[0], lambda2: setting.weights[1]}
    return filled(formula, given)


def in_quantities(formula: Expr, setting: Setting) -> Expr:
    """A formula of the shorthand a, b, u, v, w in terms of the four quantities."""
    return with_numbers(filled(formula, Classes(sf1, cdf2, pdf1, pdf2).shorthand), setting)


def law_of(quantity: Symbol, setting: Setting) -> Law:
    return (setting.class1, setting.class2)[QUANTITIES[quantity][0]]


def template(quantity: Symbol, setting: Setting) -> tuple[Expr, dict[Symbol, Expr]]:
    """A quantity on the closed axis, with a placeholder for each argument of its law; and their values."""
    law, values = law_of(quantity, setting).abstracted
    kind = QUANTITIES[quantity][1]
    formula = sp.S(getattr(law.at(theta), kind))
    ends = zip(law.support, (kind == "sf", kind == "cdf"), strict=True)
    limits = [(int(limit), sp.Eq(theta, end, evaluate=False)) for end, limit in ends if end.is_infinite]
    if limits:
        formula = sp.Piecewise(*limits, *cases_of(formula), evaluate=False)
    return formula, {symbol: value for symbol, value in values.items() if symbol in formula.free_symbols}


def in_order(symbols: set[Symbol]) -> tuple[Symbol, ...]:
    """The order of a function's arguments: the paper's symbols, then the user's alphabetically."""
    own = sorted(symbols - set(OUTPUT_SYMBOLS), key=lambda symbol: (symbol.name.lower(), symbol.name))
    return (*(symbol for symbol in OUTPUT_SYMBOLS if symbol in symbols), *own)


def written_out(name: str, setting: Setting) -> Expr:
    """One of the explicit formulas, in θ and the parameters alone."""
    formula = in_quantities(in_shorthand(name, setting), setting)
    if not formula.has(sp.Piecewise):
        return filled(formula, quantities(setting, formula.free_symbols))
    # sympy multiplies out a Piecewise within a condition, so the place of θ is settled first.
    cases = [(filled(formula, pieces), test) for pieces, test in _by_place(setting)]
    return cases[0][0] if len(cases) == 1 else sp.Piecewise(*cases[:-1], (cases[-1][0], True), evaluate=False)


def quantities(setting: Setting, wanted: set[Symbol]) -> dict[Symbol, Expr]:
    pieces = {
        law: printable(law.at(theta)) for law in {law_of(q, setting) for q in QUANTITIES if q in wanted}
    }
    return {
        quantity: sp.S(getattr(pieces[law_of(quantity, setting)], kind))
        for quantity, (_, kind) in QUANTITIES.items()
        if quantity in wanted
    }


class _Choices:
    """A `locate` that follows a script, then takes the first option and notes the others for later."""

    def __init__(self, script: list[int]) -> None:
        self.script = script
        self.made: list[int] = []
        self.tests: list[Boolean] = []
        self.alternatives: list[list[int]] = []

    def __call__(self, point: Expr, edges: Sequence[Expr]) -> int:
        if len(self.made) < len(self.script):
            choice = self.script[len(self.made)]
        else:
            options = [i for i in range(-1, len(edges)) if _consistent(self.tests + _in(point, edges, i))]
            choice, *others = options or [-1]
            self.alternatives += ([*self.made, other] for other in reversed(others))
        self.made.append(choice)
        self.tests += _in(point, edges, choice)
        return choice


def _by_place(setting: Setting) -> Iterator[tuple[dict[Symbol, Expr], Boolean]]:
    """Each way in which the laws can choose their pieces, with the condition for it."""
    laws = (setting.class1, setting.class2)
    pending: list[list[int]] = [[]]
    for _ in range(MAX_CASES if sum(len(set(law.breaks)) for law in laws) <= MAX_CASES else 0):
        choices = _Choices(pending.pop())
        pieces = [printable(law.at(theta, choices)) for law in laws]
        if _consistent(choices.tests):
            found = {q: sp.S(getattr(pieces[index], kind)) for q, (index, kind) in QUANTITIES.items()}
            yield found, sp.And(*_tightest(choices.tests))
        pending += choices.alternatives
        if not pending:
            return
    raise Undecided(f"not written out: it has more than {MAX_CASES} cases")


def _in(point: Expr, edges: Sequence[Expr], index: int) -> list[Boolean]:
    """That a point is in one piece, by the conventions of `Law.at`."""
    shift = point - theta if point.has(theta) else 0
    bounds = [(edges[index], ">" if index == 0 else ">=")] if index >= 0 else []
    bounds += [(edges[index + 1], "<=" if index < 0 else "<")] if index + 1 < len(edges) else []
    return [
        sp.Rel(point - shift, edge - shift, operation, evaluate=not point.has(theta))
        if not edge.is_infinite
        else sp.S((edge == sp.oo) == (operation[0] == "<"))
        for edge, operation in bounds
    ]


def _bounds(tests: list[Boolean], side: str) -> list[Boolean]:
    return [test for test in tests if test.is_Relational and test.lhs == theta and test.rel_op[0] == side]


def _consistent(tests: list[Boolean]) -> bool:
    def clash(lower: Boolean, upper: Boolean) -> bool:
        gap = upper.rhs - lower.rhs
        return bool(gap.is_negative or (gap == 0 and (lower.rel_op, upper.rel_op) != (">=", "<=")))

    return sp.false not in tests and not any(
        clash(lower, upper) for lower in _bounds(tests, ">") for upper in _bounds(tests, "<")
    )


def _tightest(tests: list[Boolean]) -> list[Boolean]:
    slack = [
        test
        for side, sign in ((">", 1), ("<", -1))
        for test in _bounds(tests, side)
        if any((sign * (other.rhs - test.rhs)).is_positive for other in _bounds(tests, side))
    ]
    return [test for test in tests if test not in slack]
