"""Terms and statements in Coq's syntax, with the paper's names. Whatever has no rule here is refused."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import groupby
from typing import Any

import sympy as sp
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from infogap.core.language import logic
from infogap.core.language.aggregates import Aggregate, Supremum, Total, may_be_infinite
from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    End,
    Exists,
    If,
    Iff,
    Index,
    Quantifier,
    Untrue,
    expanded,
    is_index,
    names,
    x,
)
from infogap.core.language.printing import TEXT, Printer
from infogap.proofs.checker.notation import is_chain, name_in_text

SPACE = "\N{NO-BREAK SPACE}"  # where no line may end
_NAMES = {"a_r": "ε1r", "b_r": "ε2r", **{name: name for name in ("Q_top", "R_r", "R_d")}}
_FIRST = ["P", "λ1", "λ2", "p1", "p2", "ε1", "ε2", "εc"]  # among the variables of one type
# Each with how loosely it binds. A quantifier binds more loosely than any.
_CONNECTIVES = {Both: ("/\\", 1), sp.And: ("/\\", 1), Either: ("\\/", 1), Iff: ("<->", 2), If: ("->", 2)}
_RELATIONS = {"==": "=", "!=": "<>"}

_Rule = Callable[[Printer, Any], str]


class NotStated(Exception):
    """The claim is about something, such as a matrix, for which Definitions.v has no word."""


def name_of(named: Any) -> str:
    if isinstance(named, End):
        return "S"
    if isinstance(named, type) and issubclass(named, Abbreviation):
        return named.__name__.replace("alpha", "α")
    return _NAMES.get(named.name) or name_in_text(named.name, True)


def binders(node: Basic, parameters: Sequence[Symbol] = ()) -> str:
    """For all that it speaks of, with the `parameters` last."""
    typed = [*_variables(node, parameters).items(), *((name_of(each), _type(each)) for each in parameters)]
    groups = (
        (" ".join(name for name, _ in same), kind) for kind, same in groupby(typed, lambda pair: pair[1])
    )
    return " ".join(f"({listed} : {kind})".replace(" ", SPACE) for listed, kind in groups)


def _variables(node: Basic, parameters: Iterable[Symbol] = ()) -> dict[str, str]:
    """By name, with the type of each: the support, whole numbers, functions, and then real numbers."""
    calls = {call.func: call.args for call in expanded(node).atoms(AppliedUndef)}
    found = {name_of(each): _type(each, calls.get(each, ())) for each in names(node) - set(parameters)}

    if len(found) < len({each for each in names(node) - set(parameters) if each != logic.high}):
        raise NotStated  # two of them print alike

    def place(name: str) -> tuple[Any, ...]:
        kind = found[name]
        return kind != "support", kind != "nat", kind == "R", kind, (*_FIRST, name).index(name), name

    return {name: found[name] for name in sorted(found, key=place)}


def _type(named: Any, arguments: Sequence[Basic] = ()) -> str:
    if isinstance(named, End):
        return "support"
    kinds = ("nat" if each.has(Index) else "R" for each in arguments)
    return " -> ".join([*kinds, "nat" if isinstance(named, Index) else "R"])


def parts_of(statement: Any) -> list[Any]:
    """Of a conjunction, however it is nested; x < y < z is one part."""
    if not isinstance(statement, Both | sp.And) or _is_range(statement):
        return [statement]
    return [each for part in statement.args for each in parts_of(part)]


def operand(statement: Any, within: type) -> str:
    """In brackets, unless it binds more tightly than the connective around it."""
    if len(parts := parts_of(statement)) == 1:
        statement = parts[0]
    looseness = 3 if isinstance(statement, Quantifier) else _CONNECTIVES.get(type(statement), ("", 0))[1]
    is_bare = _is_range(statement) or looseness < _CONNECTIVES[within][1]
    return COQ(statement) if is_bare else f"({COQ(statement)})"


def _is_range(node: Any) -> bool:
    return is_chain(node) and len(node.args) == 2 and not any(map(_scope, node.args))


def _connective(printer: Printer, node: Any) -> str:
    if _is_range(node):
        return f"{printer.text(node.args[0])} {node.args[1].rel_op} {printer.text(node.args[1].rhs)}"
    if isinstance(node, If):
        condition, then = node.args
        consequence = operand(then, If) if isinstance(then, Iff) else printer.text(then)
        return f"{operand(condition, If)} -> {consequence}"
    parts = parts_of(node) if isinstance(node, Both | sp.And) else node.args
    if len(parts) == 1:
        return printer.text(parts[0])
    return f" {_CONNECTIVES[type(node)][0]} ".join(operand(part, type(node)) for part in parts)


def _quantifier(printer: Printer, node: Quantifier) -> str:
    word = "exists" if isinstance(node, Exists) else "forall"
    return f"{word} {binders(Both(), node.variables)}, {printer.text(node.body)}"


def _scope(test: Any) -> str:
    """That in which a comparison is read, if it is not of real numbers."""
    if any(map(may_be_infinite, test.args)):
        return "ext"
    return "nat" if all(map(is_index, test.args)) and test.has(Index) else ""


def _comparison(printer: Printer, test: Any) -> str:
    if isinstance(test, sp.Gt | sp.Ge) or isinstance(test.lhs, sp.Integral):
        test = test.reversed.func(test.rhs, test.lhs, evaluate=False)
    if isinstance(test, sp.Eq) and isinstance(test.rhs, sp.Integral):
        return _integral(printer, test.rhs, test.lhs)
    scope = _scope(test)
    left, right = (_extended(printer, side) if scope == "ext" else printer.text(side) for side in test.args)
    text = f"{left} {_RELATIONS.get(test.rel_op, test.rel_op)} {right}"
    return f"({text})%{scope}" if scope == "nat" or (scope and test.rel_op in ("<", "<=")) else text


def _extended(printer: Printer, side: Any) -> str:
    if isinstance(side, End):
        return "inf S" if side == logic.low else "sup S"
    return printer.text(side) if may_be_infinite(side) else f"Finite {_argument(printer, side)}"


def _integral(printer: Printer, integral: sp.Integral, value: Basic) -> str:
    """As a relation, which says that it exists: Coquelicot's function has a value even where it does not."""
    variable, *ends = integral.limits[0]
    of_support = {logic.low: "(lower S)", logic.high: "(upper S)"}
    bounds = (of_support.get(end) or f"(at_point {_argument(printer, end)})" for end in ends)
    return " ".join(
        ["is_RInt_gen", _function(printer, variable, integral.function), *bounds, _argument(printer, value)]
    )


def _cases(printer: Printer, node: sp.Piecewise) -> str:
    def value(each: Basic) -> str:
        return _extended(printer, each) if may_be_infinite(node) else printer.text(each)

    *first, (last, _) = node.args
    tests = "".join(f"if {_test(printer, test)} then {value(each)} else " for each, test in first)
    return f"({tests}{value(last)})"


def _test(printer: Printer, test: Any) -> str:
    """The condition of a case, which Coq must be able to decide."""
    if isinstance(test, Both | sp.And):
        return " && ".join(f"({_test(printer, part)})" for part in test.args)
    if isinstance(test, sp.Eq) and _scope(test) == "nat":
        return _applied("Nat.eqb")(printer, test)
    return f"{printer.text(test.lts)} {'<?' if test.rel_op in '<>' else '<=?'} {printer.text(test.gts)}"


def _argument(printer: Printer, node: Basic) -> str:
    if may_be_infinite(node):
        raise NotStated
    text = printer.text(node)
    if node.is_Add and is_index(node):
        return f"({text})%nat"
    return text if text.isidentifier() or text.isdigit() else f"({text})"


def _applied(*head: str) -> _Rule:
    return lambda printer, node: " ".join([*head, *(_argument(printer, each) for each in node.args)])


def _function(printer: Printer, variable: Symbol, body: Basic) -> str:
    if isinstance(body, AppliedUndef) and body.args == (variable,):
        return name_of(body.func)
    return f"(fun {name_of(variable)} => {printer.text(body)})"


def _abbreviation(printer: Printer, node: Any) -> str:
    return _applied(name_of(node.func), *_variables(node.body, node.parameters))(printer, node)


def _property(head: str) -> _Rule:
    def rule(printer: Printer, node: Any) -> str:
        function, *others = node.args
        return " ".join(
            [head, _function(printer, x, function), *(_argument(printer, each) for each in others)]
        )

    return rule


def _aggregate(head: str) -> _Rule:
    def rule(printer: Printer, node: Aggregate) -> str:
        counts = (_argument(printer, each) for each in node.args[1:])
        return " ".join([head, *counts, _function(printer, node.variable, node.args[0].body)])

    return rule


def _extreme(head: str) -> _Rule:
    def rule(printer: Printer, node: Any) -> str:
        *first, last = (_argument(printer, each) for each in node.args)
        return reduce(lambda rest, each: f"({head} {each} {rest})", first[::-1], last)[1:-1]

    return rule


def _finite(printer: Printer, node: Basic) -> None:
    """Coq would read ∞ in arithmetic as 0, and j − 1 as cut off at 0. A sum is otherwise left to sympy."""
    is_counted = any(isinstance(part, Index) for term in node.args for part in sp.Mul.make_args(term))
    if any(map(may_be_infinite, node.args)) or (is_counted and not is_index(node)):
        raise NotStated


def _power(printer: Printer, node: sp.Pow) -> str:
    _finite(printer, node)
    if not node.exp.is_Integer:
        raise NotStated
    return _product(printer, node) if node.exp < 0 else f"{_argument(printer, node.base)} ^ {node.exp}"


def _product(printer: Printer, node: sp.Expr) -> str:
    """Numbers first and sums last, over one denominator."""
    _finite(printer, node)
    number, rest = node.as_coeff_Mul()
    above, below = ([str(whole)] * (whole != 1) for whole in (abs(number.p), number.q))
    for factor in sorted(
        sp.Mul.make_args(rest), key=lambda each: (not each.is_Symbol, each.is_Add, str(each))
    ):
        is_below = factor.is_Pow and factor.exp.is_negative
        term = sp.Pow(factor.base, -factor.exp) if is_below else factor
        (below if is_below else above).append(_argument(printer, term) if term.is_Add else printer.text(term))
    top, bottom = "-" * bool(number < 0) + (" * ".join(above) or "1"), " * ".join(below)
    return top if not below else f"{top} / {bottom}" if len(below) == 1 else f"{top} / ({bottom})"


def _refuse(printer: Printer, node: Basic) -> str:
    raise NotStated


COQ = TEXT.extended(
    {
        **dict.fromkeys((sp.Function, sp.Integral, sp.MatrixExpr, sp.Trace, logic.Statement), _refuse),
        **dict.fromkeys(_CONNECTIVES, _connective),
        Symbol: lambda _, node: name_of(node),
        AppliedUndef: lambda printer, call: _applied(name_of(call.func))(printer, call),
        Abbreviation: _abbreviation,
        Quantifier: _quantifier,
        Untrue: "~ (#0)",
        logic.Continuous: _property("continuous_on S"),
        logic.Integrable: _property("integrable_on S"),
        logic.HasSlope: _property("has_derivative"),
        Supremum: _aggregate("Lub_Rbar"),
        Total: _aggregate("sum_below"),
        sp.Rel: _comparison,
        sp.Piecewise: _cases,
        sp.Add: _finite,
        sp.Pow: _power,
        sp.Mul: _product,
        sp.Abs: _applied("Rabs"),
        sp.Max: _extreme("Rmax"),
        sp.Min: _extreme("Rmin"),
        type(sp.oo): "p_infty",
    },
    positive_first=True,
)
