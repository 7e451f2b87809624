"""Statements about real numbers and functions.

Terms are sympy expressions. The connectives are ours, because sympy's reorder their parts and decide what
they can on construction, and a statement must reach the checker as it was written.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, ClassVar

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from infogap.core.language.rewriting import is_unchanged, transformed

# A symbol maps to a term, and a function to a Lambda.
Meanings = Mapping[Any, Any]

x = Symbol("x", real=True)  # the variable of every function of one variable


class End(Symbol):
    """An end of the support, which may be infinite.

    The solver accepts one only as a whole side of a comparison. A solver step speaks of finitely many
    points, so whatever it shows for all finite ends holds for infinite ones too.
    """


class Index(Symbol):
    """A whole number from 0 up. The solver takes it for any real, and only whole numbers are put for it."""


def is_index(term: Basic) -> bool:
    if term.is_Add:
        return all(map(is_index, term.args))
    return isinstance(term, Index) or bool(term.is_Integer and term >= 0)


low, high = End("x_min", real=True), End("x_max", real=True)


class Statement(Boolean):
    def __new__(cls, *parts: Any) -> Any:
        return Basic.__new__(cls, *map(sp.S, parts))


class Both(Statement):
    """All of the parts."""


class Either(Statement):
    """At least one of the parts."""


class Untrue(Statement):
    """The negation of its one part."""


class If(Statement):
    """If(condition, consequence)."""


class Iff(Statement):
    """Two statements that hold together or fail together."""


class Typed(Statement):
    """Typed(statement, *operations): also the operations as typed, which sympy may since have cancelled."""

    @property
    def free_symbols(self) -> set[Basic]:
        return set(names(self))


class Proviso(Statement):
    """Proviso(condition, Str(fault)): among the operations as typed, one that needs more than a domain."""


class Doubt(Str):
    """The fault of a proviso that is only sufficient: where it fails, the operation may yet have a value."""


def proviso(condition: Boolean, fault: str, *, is_necessary: bool = True) -> Proviso:
    return Proviso(condition, (Str if is_necessary else Doubt)(fault))


class Quantifier(Statement):
    """Quantifier(variable, …, body)."""

    @property
    def variables(self) -> tuple[Symbol, ...]:
        return self.args[:-1]

    @property
    def body(self) -> Boolean:
        return self.args[-1]


class ForAll(Quantifier):
    pass


class Exists(Quantifier):
    pass


class Property(Statement):
    """What the solver cannot look into. Its arguments are functions on the support, written in x."""


class Continuous(Property):
    pass


class Integrable(Property):
    pass


class HasDerivative(Property):
    """HasDerivative(function, its derivative)."""


class HasSlope(Property):
    """HasSlope(function, point, value): it is finite near the point, and has that derivative there."""


class Symmetric(Property):
    """Of a matrix."""


class Abbreviation:
    """A name for a longer formula, so that statements read as they do on paper."""

    args: tuple[Expr, ...]
    parameters: ClassVar[tuple[Symbol, ...]]
    body: ClassVar[Basic]
    text: ClassVar[str]  # with #0, #1, … for the arguments
    latex: ClassVar[str]

    def unfolded(self) -> Basic:
        return _unfolded(self)


ABBREVIATIONS: list[Any] = []  # for a report to define them all


@lru_cache(maxsize=4096)
def _unfolded(short: Abbreviation) -> Basic:
    return substitute(short.body, dict(zip(short.parameters, short.args, strict=True)))


def abbreviation(name: str, parameters: tuple[Symbol, ...], body: Basic, text: str, latex: str) -> Any:
    """A function, or a predicate if `body` is a statement."""
    fields = {"parameters": parameters, "body": body, "text": text, "latex": latex}
    if isinstance(body, Expr):
        ABBREVIATIONS.append(type(name, (Abbreviation, sp.Function), fields | {"is_extended_real": True}))
    else:
        ABBREVIATIONS.append(type(name, (Abbreviation, Statement), fields))
    return ABBREVIATIONS[-1]


@lru_cache(maxsize=1 << 14)
def abbreviations_in(node: Basic) -> frozenset[str]:
    found = frozenset().union(*map(abbreviations_in, node.args))
    if isinstance(node, Abbreviation):
        return found | {type(node).__name__} | abbreviations_in(node.body)
    return found


def equal(left: Any, right: Any) -> Boolean:
    return sp.Eq(left, right, evaluate=False)


def unequal(left: Any, right: Any) -> Boolean:
    return sp.Ne(left, right, evaluate=False)


def rising(*terms: Any) -> Boolean:
    """first < second < …"""
    return _chain(sp.Lt, terms)


def ordered(*terms: Any) -> Boolean:
    """first ≤ second ≤ …"""
    return _chain(sp.Le, terms)


def _chain(relation: Callable[..., Boolean], terms: tuple[Any, ...]) -> Boolean:
    links = [relation(terms[i], terms[i + 1], evaluate=False) for i in range(len(terms) - 1)]
    return links[0] if len(links) == 1 else Both(*links)


def size(term: Expr) -> Expr:
    return sp.Abs(term, evaluate=False)


def largest(*terms: Any) -> Expr:
    return sp.Max(*terms, evaluate=False)


def least(*terms: Any) -> Expr:
    return sp.Min(*terms, evaluate=False)


def cases(*pairs: tuple[Expr, Boolean]) -> Expr:
    """A Piecewise whose conditions stay as they are; even unevaluated, its constructor rewrites them."""
    value, test = pairs[0]
    if test == sp.true:
        return value
    if len(pairs) > 1 and test.is_Relational and test.lhs.is_Rational and test.rhs.is_Rational:
        return value if test.func(*test.args) else cases(*pairs[1:])
    return Basic.__new__(sp.Piecewise, *(Basic.__new__(ExprCondPair, *pair) for pair in pairs))


def conjuncts(statement: Boolean) -> Iterator[Boolean]:
    if isinstance(statement, Both | sp.And):
        for part in statement.args:
            yield from conjuncts(part)
    elif isinstance(statement, Abbreviation):
        yield from conjuncts(statement.unfolded())
    else:
        yield statement


@lru_cache(maxsize=1 << 16)
def names(node: Basic) -> frozenset[Any]:
    """The free symbols and the unspecified functions, also those that an abbreviation hides."""
    if isinstance(node, Symbol | sp.MatrixSymbol):
        return frozenset([node])
    if isinstance(node, Abbreviation):
        return names(node.unfolded())
    found = frozenset().union(*map(names, node.args))
    if isinstance(node, AppliedUndef):
        return found | {node.func}
    if isinstance(node, Typed):  # the operations of an integrand speak of its variable
        return names(node.args[0]).union(name for name in found if not isinstance(name, sp.Dummy))
    if isinstance(node, Property):
        return (found | {low, high}) - {x}
    if isinstance(node, sp.Integral):
        return names(node.function) - {node.limits[0][0]} | names(sp.Tuple(*node.limits[0][1:]))
    return found - set(node.variables) if isinstance(node, Quantifier | sp.Lambda) else found


def fresh(wanted: Symbol, taken: Any) -> Symbol:
    """`wanted`, or the same with primes if that name is taken."""
    used = {symbol.name for symbol in taken}
    name = wanted.name
    while name in used:
        name += "'"
    return (Index if isinstance(wanted, Index) else Symbol)(name, real=True)


def substitute(node: Basic, meanings: Meanings) -> Any:
    """Replace free symbols and functions all at once, capturing no variable and deciding no statement.

    The meanings change under each binder, so this works from the root down, which `transformed` cannot.
    """
    pairs = ((name, sp.S(meanings[name])) for name in names(node) & meanings.keys())
    changes = frozenset(pair for pair in pairs if pair[0] != pair[1])
    return _substituted(node, changes) if changes else node


@lru_cache(maxsize=1 << 14)
def _substituted(node: Basic, changes: frozenset[tuple[Any, Any]]) -> Any:
    meanings = dict(changes)
    if node in meanings:
        if isinstance(node, Index) and not is_index(meanings[node]):
            raise ValueError(f"{node} is a whole number, and {meanings[node]} may not be")
        return meanings[node]
    if isinstance(node, Quantifier):
        incoming = frozenset().union(*map(names, meanings.values()))
        taken = incoming | names(node.body) | set(node.variables)
        renamed = {}
        for old in node.variables:
            renamed[old] = fresh(old, taken) if old in incoming else old
            taken |= {renamed[old]}
        return node.func(*renamed.values(), substitute(node.body, {**meanings, **renamed}))
    if isinstance(node, Abbreviation) and (names(node.body) - set(node.parameters)) & meanings.keys():
        return substitute(node.unfolded(), meanings)
    if isinstance(node, Property | sp.Integral):
        return _under_binding(node, meanings)
    parts = [substitute(part, meanings) for part in node.args]
    if isinstance(node, AppliedUndef) and node.func in meanings:
        function = meanings[node.func]
        return substitute(function.expr, dict(zip(function.variables, parts, strict=True)))
    return rebuilt(node, parts)


def _under_binding(node: Basic, meanings: Meanings) -> Basic:
    bound = x if isinstance(node, Property) else node.limits[0][0]
    inner = {name: meaning for name, meaning in meanings.items() if name != bound}
    if any(bound in names(meaning) for meaning in inner.values()):
        raise ValueError(f"{bound} is reserved for integrals and for properties of functions")
    if isinstance(node, Property):
        return node.func(*(substitute(part, inner) for part in node.args))
    ends = (substitute(end, meanings) for end in node.limits[0][1:])
    return sp.Integral(substitute(node.function, inner), (bound, *ends))


def rebuilt(node: Basic, parts: list[Any]) -> Basic:
    """A node like `node`, with other parts."""
    if isinstance(node, sp.And | sp.Or):
        return (Both if isinstance(node, sp.And) else Either)(*parts)
    if isinstance(node, ExprCondPair):
        return Basic.__new__(ExprCondPair, *parts)
    if isinstance(node, sp.Piecewise):
        return cases(*(part.args for part in parts))
    if node.is_Relational or isinstance(node, sp.Abs | sp.Max | sp.Min):
        return node.func(*parts, evaluate=False)
    return node.func(*parts)


def with_parts(node: Basic, parts: list[Any]) -> Basic:
    """As `rebuilt`, but the node itself if the parts are its own."""
    return node if is_unchanged(node, parts) else rebuilt(node, parts)


@lru_cache(maxsize=1 << 14)
def expanded(node: Basic) -> Any:
    """With every abbreviation written out."""
    if isinstance(node, Abbreviation):
        return expanded(node.unfolded())
    parts = [expanded(part) for part in node.args]
    return node if tuple(parts) == node.args else rebuilt(node, parts)


def plain(formula: Basic) -> Any:
    """In real symbols with no further assumptions, under which sympy would decide hypotheses unseen."""
    symbols = (name for name in names(formula) if type(name) is Symbol)
    return substitute(formula, {symbol: Symbol(symbol.name, real=True) for symbol in symbols})


inside = abbreviation("inside", (x,), rising(low, x, high), "#0 ∈ S", r"#0 \in S")


def everywhere(variable: Symbol, statement: Boolean) -> Boolean:
    """At every point inside the support."""
    return ForAll(variable, If(inside(variable), statement))


def between(first: Expr, middle: Expr, last: Expr, *, strictly: bool = True) -> Boolean:
    """In either order."""
    chain = rising if strictly else ordered
    return Either(chain(first, middle, last), chain(last, middle, first))


def total(integrand: Expr) -> Expr:
    """The integral over the support."""
    return sp.Integral(integrand, (x, low, high))


def negation_normal(statement: Any, *, negated: bool = False) -> Boolean:
    """Of comparisons joined by Both and Either alone, in the order in which they were written."""
    if isinstance(statement, Abbreviation | Typed):
        inner = statement.unfolded() if isinstance(statement, Abbreviation) else statement.args[0]
        return negation_normal(inner, negated=negated)
    parts = statement.args
    if isinstance(statement, Untrue | sp.Not):
        return negation_normal(parts[0], negated=not negated)
    if isinstance(statement, If | sp.Implies):
        return negation_normal(Either(Untrue(parts[0]), parts[1]), negated=negated)
    if isinstance(statement, Iff):
        return negation_normal(Both(If(*parts), If(*parts[::-1])), negated=negated)
    if isinstance(statement, Both | Either | sp.And | sp.Or):
        kind = Both if isinstance(statement, Both | sp.And) != negated else Either
        normal = (negation_normal(part, negated=negated) for part in parts)
        flat = [each for part in normal for each in (part.args if isinstance(part, kind) else [part])]
        return flat[0] if len(flat) == 1 else kind(*flat)
    if statement.is_Relational or statement in (sp.true, sp.false):
        return statement.negated if negated else statement
    return Untrue(statement) if negated else statement


def replaced(node: Any, rule: Mapping[Any, Any]) -> Any:
    """With other terms for some of its terms, deciding no statement. For bound variables, `substitute`."""
    return transformed(node, with_parts, rule)


ORDERS = (sp.Lt, sp.Le, sp.Gt, sp.Ge)


def is_strict(test: Boolean) -> bool:
    return isinstance(test, sp.Lt | sp.Gt)


def as_difference(total: Expr) -> tuple[Expr, Expr]:
    """(p, n) with total = p − n, and no minus sign in either."""
    negative = sp.Add(*(term for term in sp.Add.make_args(total) if term.could_extract_minus_sign()))
    return total - negative, -negative


def untyped(statement: Boolean) -> Boolean:
    """Without the record of the operations as they were typed."""
    return statement.args[0] if isinstance(statement, Typed) else statement


def above_zero(term: Expr, strict: bool) -> Boolean:
    return (sp.Gt if strict else sp.Ge)(term, 0, evaluate=False)


SIGNS = {"positive": sp.Gt, "negative": sp.Lt, "nonnegative": sp.Ge, "nonpositive": sp.Le, "nonzero": sp.Ne}


def declared(symbol: Symbol) -> list[Boolean]:
    """The sign with which a symbol was declared, as a statement about the plain symbol of its name."""
    return [test(plain(symbol), 0) for kind, test in SIGNS.items() if symbol.assumptions0.get(kind)][:1]


def in_sympy(statement: Boolean) -> Boolean:
    """With sympy's own connectives."""
    normal = negation_normal(statement)
    if isinstance(normal, Both | Either):
        return (sp.And if isinstance(normal, Both) else sp.Or)(*map(in_sympy, normal.args), evaluate=False)
    return normal
