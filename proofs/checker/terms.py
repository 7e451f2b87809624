"""Syntax trees as statements that hide nothing from the checker.

sympy cancels x/x and folds exp(log(x)) as it builds them. So each operation that has a domain is kept
beside the comparison in which it was typed, for the checker to guard.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import holds
from infogap.core.effort import Fork, GivingUp
from infogap.core.language.expressions import COMPARISONS, CONSTANTS, FUNCTIONS
from infogap.core.language.functions import domain
from infogap.core.language.logic import (
    Both,
    Either,
    If,
    Iff,
    Typed,
    Untrue,
    cases,
    conjuncts,
    equal,
    names,
    negation_normal,
    proviso,
    replaced,
    substitute,
    x,
)
from infogap.core.language.printing import abridged, plain_text
from infogap.core.language.rewriting import transformed
from infogap.core.language.syntax import Call, Name, Node, children
from infogap.core.prover.differentiating import (
    analytic_throughout,
    derivative,
    joined_smoothly,
    nearby,
    off_the_edges,
)
from infogap.core.prover.hypotheses import Hypotheses
from infogap.core.prover.integrating import Integration, converges
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.monotonicity import way_between
from infogap.core.prover.parameters import Parameters
from infogap.core.prover.proof import SYMPY, Inference
from infogap.core.reading import expression, vet
from infogap.derive.typed.antiderivatives import by_rules
from infogap.derive.typed.splitting import Section
from infogap.errors import InputError, Undecided, quoted
from infogap.proofs.checker import infinities
from infogap.proofs.checker.notation import text
from infogap.proofs.checker.words import (
    ARITIES,
    WEIGHTS,
    Unknown,
    Words,
    integral_of_densities,
    p1,
    p2,
    refuse_to_vary,
)

KNOWN_FUNCTIONS = {function: name for name, (function, _) in FUNCTIONS.items() if isinstance(function, type)}

_CONNECTIVES = {"and": Both, "or": Either, "not": Untrue, "=>": If, "<=>": Iff}
_ROOTS = {"sqrt": sp.S.Half, "cbrt": sp.Rational(1, 3)}
_MAX_ORDER = 8  # of a derivative
_MAX_INFINITIES = 5  # values of the robustness in one comparison, each of which doubles its cases


@dataclass(frozen=True)
class Reader:
    """It knows what holds at the place that it reads, since the value of an integral may depend on that."""

    words: Words | None = None
    known: Hypotheses = field(default_factory=Hypotheses)
    steps: list[Inference] = field(default_factory=list)  # how each integral was found
    doubts: list[str] = field(default_factory=list)  # why the claim may have no meaning
    bound: Mapping[str, Symbol] = field(default_factory=dict)  # the variables of the integrals around it
    infinite: frozenset[Node] = frozenset()  # the values of the robustness that are taken to be ∞
    guards: list[Boolean] = field(default_factory=list)  # the conditions under which just those are

    def given(self, *statements: Boolean) -> "Reader":
        parts = (part for each in statements for part in conjuncts(negation_normal(each)))
        return replace(self, known=self.known.plus(*(part for part in parts if not part.has(Unknown))))

    def condition(self, node: Node) -> Boolean:
        if isinstance(node, Call) and node.head in _CONNECTIVES and not node.keywords:
            parts: list[Boolean] = []
            for child in node.arguments:
                is_informed = node.head in ("and", "=>") and _calls(child, "integral")
                parts.append((self.given(*parts) if is_informed else self).condition(child))
            return _CONNECTIVES[node.head](*parts)
        if not isinstance(node, Call) or node.head not in COMPARISONS:
            raise InputError("expected a statement, such as x^2 >= 0 or x + y == 1")
        calls = _calls(node, "robustness") if self.words else []
        if len(calls) > _MAX_INFINITIES:
            raise InputError(f"one comparison is limited to {_MAX_INFINITIES} values of the robustness")
        choices = product(*(((), (call,)) for call in calls))
        found = [
            replace(self, infinite=frozenset(sum(each, ())), guards=[]).comparison(node) for each in choices
        ]
        return Both(*found) if calls else found[0]

    def comparison(self, node: Call) -> Boolean:
        operations: list[Basic] = []
        sides = (self._term(side, operations) for side in node.arguments)
        relation = infinities.compared(COMPARISONS[node.head], *sides)
        typed = Typed(relation, *operations) if operations else relation
        return If(Both(*dict.fromkeys(self.guards)), typed) if self.guards else typed

    def _term(self, node: Node, operations: list[Basic]) -> Expr:
        """The value of a tree. Each operation in it that has a domain is added to `operations`."""
        if isinstance(node, Fraction):
            return expression(node, {})
        if isinstance(node, Name):
            return self._name(node.text)
        special = {"piecewise": self._piecewise, "diff": self._derivative, "integral": self._integral}
        special |= dict.fromkeys(ARITIES, self._word)
        if node.head in special and not node.keywords:
            return special[node.head](node, operations)
        if node.head in COMPARISONS or node.head in _CONNECTIVES or node.head == "[]":
            return expression(Call(node.head, ()), {})  # raises, with the reason
        return _applied(node.head, [self._term(child, operations) for child in children(node)], operations)

    def finite(self, node: Node, operations: list[Basic]) -> Expr:
        return infinities.must_be_finite(self._term(node, operations), operations)

    def _name(self, name: str) -> Expr:
        if self.words is not None and name not in self.bound:
            self.words.refuse_renamed(name)
        if isinstance(name, Verbatim):
            return self.bound.get(name, Symbol(str(name), real=True))
        if name in CONSTANTS and CONSTANTS[name].is_infinite:
            if self.words is None:
                raise InputError("a claim is about real numbers, and inf is not one")
            return infinities.Infinite(1)
        if not name.isidentifier():
            raise InputError(f"{quoted(name)} is not a name; write a power with ^")
        return self.bound.get(name, CONSTANTS.get(name, Symbol(name, real=True)))

    def _piecewise(self, node: Call, operations: list[Basic]) -> Expr:
        if len(node.arguments) % 2 == 0 or len(node.arguments) < 3:
            return expression(Call(node.head, ()), {})  # raises, with the reason
        tests = [*map(self.condition, node.arguments[1::2]), sp.true]
        inner: list[list[Basic]] = [[] for _ in tests]
        values = [self.finite(value, found) for value, found in zip(node.arguments[::2], inner, strict=True)]
        # An operation needs its domain only in the case to which it belongs.
        operations.append(
            cases(*((sp.Tuple(*found), test) for found, test in zip(inner, tests, strict=True)))
        )
        return cases(*zip(values, tests, strict=True))

    def _word(self, node: Call, operations: list[Basic]) -> Expr:
        if self.words is None:
            raise InputError(
                f"{node.head} is one of the paper's words: add --paper, or --pair with two classes"
            )
        if len(node.arguments) != (count := ARITIES[node.head]):
            raise InputError(
                f"{node.head} takes {count} argument{'s' if count > 1 else ''}, not {len(node.arguments)}"
            )
        parts = [self.finite(child, operations) for child in node.arguments]
        # The variable of an integral may be the prior, a weight or a parameter, which a word has unseen.
        moved = {Symbol(name, real=True): variable for name, variable in self.bound.items()}
        if node.head != "robustness":
            value = self.words.error(*parts) if node.head == "error" else self.words.basic(node.head, *parts)
            for symbol in moved:
                refuse_to_vary(symbol, value)
            operations += [
                proviso(substitute(test, moved), "an integral may take a parameter out of its range")
                for test in self.words.standing
                if names(test) & names(value) & moved.keys()
            ]
            return substitute(value, moved)
        value, is_infinite = self.words.robustness(*parts)
        if value.has(*moved, *moved.values()) or any(symbol in WEIGHTS for symbol in moved):
            raise Undecided("the robustness cannot be integrated, since it may be infinite on the way")
        self.guards.append(is_infinite if node in self.infinite else Untrue(is_infinite))
        return infinities.Infinite(1) if node in self.infinite else value

    def _derivative(self, node: Call, operations: list[Basic]) -> Expr:
        variable = node.arguments[1] if len(node.arguments) > 1 else None
        order = node.arguments[2] if len(node.arguments) > 2 else Fraction(1)
        if not isinstance(variable, Name) or len(node.arguments) > 3 or order not in range(1, _MAX_ORDER + 1):
            raise InputError(
                f"write diff(FORMULA, x), or diff(FORMULA, x, N) for an order up to {_MAX_ORDER}"
            )
        if not isinstance(symbol := self._name(variable.text), Symbol):
            raise InputError(f"{variable.text} is a constant, so diff cannot vary it")
        inner, before = list[Basic](), len(self.guards)
        formula = replace(self, known=self.known.around(symbol)).finite(node.arguments[0], inner)
        refuse_to_vary(symbol, formula)
        name = plain_text(formula)
        # The robustness must stay finite, or stay infinite, on both sides of the point.
        steady = [nearby(guard, symbol) for guard in self.guards[before:] if guard.has(symbol)]
        analytic, joins = analytic_throughout(sp.Tuple(*inner), symbol), list[Boolean]()
        edges = list(off_the_edges(analytic, symbol))
        assert isinstance(order, Fraction)
        for _ in range(int(order)):
            if any(call.has(symbol) for call in formula.atoms(p1, p2)):
                raise InputError(
                    "p1 and p2 are only continuous, so they may have no derivative; give a --pair"
                )
            analytic += analytic_throughout(formula, symbol)
            joins += joined_smoothly(formula, symbol)
            formula = vet(derivative(formula, symbol))
        fault = (
            f"the derivative {f'of {name} ' if name == abridged(name) else ''}in {symbol.name} may not exist"
        )
        provisos = ((edges, True), (analytic, False), (joins, True), (steady, False))
        operations += [
            *inner,
            *(proviso(Both(*tests), fault, is_necessary=hard) for tests, hard in provisos if tests),
        ]
        return formula

    def _integral(self, node: Call, operations: list[Basic]) -> Expr:
        if len(node.arguments) != 4 or not isinstance(name := node.arguments[1], Name):
            raise InputError("write integral(FORMULA, x, LOW, HIGH)")
        low, high = (_INFINITE_ENDS.get(end) or self.finite(end, operations) for end in node.arguments[2:])
        variable, inner = sp.Dummy(name.text, real=True), list[Basic]()
        inside = _between(low, variable, high)
        integrand = replace(self.given(inside), bound={**self.bound, name.text: variable}).finite(
            node.arguments[0], inner
        )
        if any(call.has(variable) for call in integrand.atoms(Unknown)):
            if any(each.has(variable) for each in inner):
                raise Undecided("of unknown densities, only a sum of their multiples can be integrated")
            operations += inner
            return integral_of_densities(integrand, variable, low, high)
        operations.append(cases((sp.Tuple(*inner, integrand), inside), (sp.Tuple(), sp.true)))
        whole = sp.Integral(integrand, (variable, low, high))
        integration = Integration(variable, self.known, _by_rules)
        masks = {call: Symbol(plain_text(call), real=True) for call in sp.ordered(whole.atoms(Unknown))}
        value = integration.value(*(replaced(part, masks) for part in (integrand, low, high)))
        if value is None:
            if not converges(whole, self.known):
                self.doubts.append(f"found no value of {abridged(text(whole, False))}, nor that it converges")
            return whole
        if value.has(sp.oo, -sp.oo, sp.nan):
            operations.append(proviso(sp.false, f"{abridged(text(whole, False))} diverges"))
            return sp.S.One
        value = replaced(value, {mask: call for call, mask in masks.items()})
        found = " and ".join(dict.fromkeys(text(each, False) for each in integration.antiderivatives))
        how = (
            f"the antiderivative {abridged(found)}, differentiated back"
            if found
            else "its ends, which are equal"
        )
        self.steps.append(Inference(equal(whole, value), SYMPY, how))
        return value


class Verbatim(str):
    """The name of a sympy symbol, which is a variable whatever it looks like."""


_INFINITE_ENDS: dict[Node, Expr] = {
    **{Name(name): sp.oo for name in ("inf", "oo")},
    **{Call("neg", (Name(name),)): -sp.oo for name in ("inf", "oo")},
}


def _by_rules(formula: Expr, low: Expr, high: Expr) -> Expr | None:
    """As for a typed density. Where the rules would have to assume a sign, they are left."""
    facts = Parameters(sp.Tuple(formula, low, high).free_symbols - {x})
    try:
        return by_rules(Section(OpenInterval(low, high, facts), formula))
    except (Fork, GivingUp, InputError):
        return None


def _between(low: Expr, variable: Symbol, high: Expr) -> Boolean:
    """Strictly, in either order."""
    orders = []
    for start, stop in ((low, high), (high, low)):
        if start != sp.oo and stop != -sp.oo:
            orders.append(Both(*way_between(Hypotheses(), variable, [start], [stop]).given))
    return Either(*orders)


def _calls(node: Node, head: str) -> list[Node]:
    inner = [call for child in children(node) for call in _calls(child, head)]
    return list(dict.fromkeys([*inner, *([node] if isinstance(node, Call) and node.head == head else [])]))


def _applied(head: str, parts: list[Expr], operations: list[Basic]) -> Expr:
    slots = {f"#{i}": part for i, part in enumerate(parts)}
    call = Call(head, tuple(map(Name, slots)))
    opaque = {name: sp.Dummy(real=True) for name in slots}
    branch = {"#1": parts[1]} if head == "lambertw" and len(parts) > 1 else {}
    general = expression(call, opaque | branch)  # checks the name and the number of arguments
    if infinities.is_infinite(*parts):
        return infinities.applied(head, parts, operations)
    typed = _as_typed(head, parts)
    operations += typed
    # These would be evaluated in floating point, or would rewrite the conditions of a case.
    if head in ("min", "max", "abs", "sign") or any(part.has(sp.Piecewise, sp.Integral) for part in parts):
        rule = dict(zip(opaque.values(), parts, strict=True))
        return transformed(general, lambda call, given: call.func(*given, evaluate=False), rule)
    if any(not operation.free_symbols and _outside(operation) for operation in typed):
        return sp.S.One  # any value serves, since the checker will refuse the operation
    return expression(call, slots)


def _outside(operation: Expr) -> bool:
    return holds(Both(*domain(operation))) is False


def _as_typed(head: str, parts: list[Expr]) -> list[Expr]:
    if head in ("1/", "^", *_ROOTS):
        exponent = parts[1] if head == "^" else _ROOTS.get(head, sp.S.NegativeOne)
        found = [sp.Pow(parts[0], exponent, evaluate=False)]
    elif head in ("log", "ln", "log1p"):
        found = [sp.log(part + 1 if head == "log1p" else part, evaluate=False) for part in parts]
        found += [sp.Pow(base, -1, evaluate=False) for base in found[1:]]
    else:
        function = FUNCTIONS.get(head, [None])[0]
        found = [function(*parts, evaluate=False)] if function in KNOWN_FUNCTIONS else []
    return [operation for operation in found if domain(operation)]
