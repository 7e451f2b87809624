"""Straight-line code for one function, in a language that is given as a table of templates."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol

from infogap.core.language.atoms import Atom, Expm1, Sealed
from infogap.core.language.logarithms import log_of
from infogap.core.language.rewriting import filled
from infogap.derive.notation import theta
from infogap.export.far_tails import CANCELS, is_difference

# W(z) on a branch, as lambert(sign z, log |z|, branch): z itself often overflows.
lambert = sp.Function("lambert")


@dataclass(frozen=True)
class Language:
    """Templates by the name of a function or an operation. An atom with none is unfolded."""

    templates: Mapping[str, str]
    assignment: str
    reserved: frozenset[str]
    lacking: Mapping[str, str] = field(default_factory=dict)  # function: what it is


@dataclass(frozen=True)
class Function:
    name: str
    arguments: tuple[Symbol, ...]
    about: str
    value: Expr
    steps: tuple[tuple[Symbol, Expr], ...] = ()  # computed first, in order
    references: tuple[tuple[tuple[float, ...], float], ...] = ()
    is_tail: bool = False  # or a density: it should keep its digits where it is small


@dataclass(frozen=True)
class Body:
    about: str  # with a warning, if the language's form of it cancels
    arguments: list[str]
    lines: list[str]
    result: str
    missing: set[str]  # the functions that it needs and the language lacks


class Writer:
    """Prints one function. A part that is used twice is computed once."""

    def __init__(self, language: Language, function: Function) -> None:
        self.language = language
        self.names: dict[Basic, str] = {}
        self.lines: list[str] = []
        self.missing: set[str] = set()
        self.temporaries = 0
        self._bound: tuple[Symbol, ...] = ()  # the symbols of the integrands being printed
        arguments = [self._name(symbol, symbol.name) for symbol in function.arguments]
        steps = [(symbol, self._prepared(value)) for symbol, value in function.steps]
        value = self._prepared(function.value)
        self.uses: Counter[Basic] = Counter()
        for formula in (*(step for _, step in steps), value):
            self._count(formula)
        for symbol, step in steps:
            text, wish = self.text(step), symbol.name.lstrip("_")
            wish = f"c{wish}" if wish.isdigit() else wish if symbol == theta else f"{wish}_value"
            self.lines.append(language.assignment.format(self._name(symbol, wish), text))
        result = self.text(value)
        about = function.about + (CANCELS if function.is_tail and is_difference(value) else "")
        self.body = Body(about, arguments, self.lines, result, self.missing)

    def text(self, node: Any) -> str:
        if node not in self.names:
            text = self._print(node)
            if self.uses[node] < 2 or node.is_Atom or node.has(*self._bound):
                return text
            self.temporaries += 1
            self.lines.append(self.language.assignment.format(self._name(node, f"t{self.temporaries}"), text))
        return self.names[node]

    def _name(self, node: Basic, wish: str) -> str:
        letters = (c if c.isascii() else unicodedata.name(c, "u").split()[-1].lower() for c in wish)
        name = re.sub(r"\W", "_", "".join(letters), flags=re.ASCII)
        while name in self.language.reserved or keyword.iskeyword(name) or name in self.names.values():
            name += "_"
        self.names[node] = name
        return name

    def _prepared(self, formula: Any) -> Any:
        """With the atoms that the language lacks unfolded, and in the forms that keep their digits."""
        if not formula.args:
            return formula
        if formula.func.__name__ == "LambertW":
            z, branch = (*formula.args, sp.S.Zero)[:2]
            signed = sp.Mul(*(factor for factor in sp.Mul.make_args(z) if not isinstance(factor, sp.exp)))
            return lambert(*map(self._prepared, (signed, log_of(z), branch)))
        name = formula.func.__name__
        if name == "GammaP" and "WholeGammaP" in self.language.templates and formula.args[0] in range(1, 51):
            return sp.Function("WholeGammaP")(*map(self._prepared, formula.args))
        if isinstance(formula, Atom) and name not in self.language.templates:
            return self._prepared(formula.definition())
        if formula.is_Add and len(formula.args) == 2 and abs(formula.args[0]) == 1:
            one, power = formula.args[0], -formula.args[0] * formula.args[1]
            if isinstance(power, sp.exp) or (
                power.is_Pow and not power.exp.is_Rational and power.base.is_positive
            ):
                return -one * Expm1(self._prepared(power.as_base_exp()[1] * sp.log(power.as_base_exp()[0])))
        return filled(formula, {part: self._prepared(part) for part in formula.args})

    def _count(self, node: Basic) -> None:
        self.uses[node] += 1
        if self.uses[node] == 1:
            for part in node.args:
                self._count(part)

    def _apply(self, name: str, *parts: Any) -> str:
        if name in self.language.lacking or name not in self.language.templates:
            self.missing.add(name)
        template = self.language.templates.get(name, f"{name}({', '.join(['{}'] * len(parts))})")
        return template.format(*(_Lazy(self, part) for part in parts))

    def operand(self, node: Any, *, of_product: bool = True) -> str:
        text = self.text(node)
        is_tight = node in self.names or re.fullmatch(r"[\w.]+", text) or _is_call(text)
        return text if is_tight or not (of_product or node.is_Add) else f"({text})"

    def _print(self, node: Any) -> str:
        if node.is_Rational:
            return _number(node)
        if node.is_Atom:
            return (
                repr(float(node))
                if node.is_NumberSymbol or isinstance(node, Sealed)
                else self._apply(str(node))
            )
        if node.is_Add:
            terms = sorted(node.args, key=lambda term: (term.as_coeff_Mul()[0].is_negative, term.is_number))
            signed = (
                f" - {self.operand(_negated(t), of_product=False)}"
                if t.as_coeff_Mul()[0] < 0
                else f" + {self.text(t)}"
                for t in terms[1:]
            )
            return self.text(terms[0]) + "".join(signed)
        if node.is_Mul or (node.is_Pow and node.exp.is_Rational and node.exp < 0):
            return self._product(node)
        if node.is_Pow:
            return (
                self._apply("sqrt", node.base) if node.exp == sp.S.Half else self._apply("power", *node.args)
            )
        if isinstance(node, sp.Piecewise):
            (value, test), *rest = node.args
            other = sp.Piecewise(*rest, evaluate=False) if rest else sp.nan
            return self.text(value) if test == sp.true else self._apply("where", test, value, other)
        if node.is_Relational:
            return f"{self.text(node.lhs)} {node.rel_op} {self.text(node.rhs)}"
        if isinstance(node, sp.And | sp.Or | sp.Min | sp.Max):
            first, *rest = sp.ordered(node.args)
            others = rest[0] if len(rest) == 1 else node.func(*rest, evaluate=False)
            return self._apply(node.func.__name__, first, others)
        if isinstance(node, sp.ITE):
            return self._print(node.to_nnf())
        if isinstance(node, sp.Integral):
            return self._integral(node)
        if node.func.__name__.lstrip("_") in ("sf1", "cdf2", "pdf1", "pdf2"):
            return f"{node.func.__name__.lstrip('_')}({', '.join(map(self.text, node.args))})"
        return self._apply(node.func.__name__, *node.args)

    def _product(self, node: Any) -> str:
        number, rest = node.as_coeff_Mul()
        above, below = [], []
        for factor in sp.Mul.make_args(rest):
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                inverse = (
                    factor.base if factor.exp == -1 else sp.Pow(factor.base, -factor.exp, evaluate=False)
                )
                below.append(self.operand(inverse))
            else:
                above.append(self.operand(factor))
        is_short = max(abs(number.p), number.q) < 2**53
        top, bottom = (sp.S(abs(number.p)), sp.S(number.q)) if is_short else (abs(number), sp.S.One)
        above = ([_number(top)] if top != 1 or not above else []) + above
        return ("-" if number < 0 else "") + " / ".join(
            [" * ".join(above), *below, *([_number(bottom)] if bottom != 1 else [])]
        )

    def _integral(self, node: Any) -> str:
        variable, low, high = node.limits[0]
        free = [self.text(symbol) for symbol in sp.ordered(node.function.free_symbols - {variable})]
        name, outer = self.names.get(variable) or self._name(variable, "z"), self._bound
        self._bound = (*outer, *node.function.free_symbols)
        known, self.names = self.names, {part: text for part, text in self.names.items() if part.is_Symbol}
        integrand = self.text(node.function)
        self._bound, self.names = outer, known
        return self._apply(
            "Integral", ", ".join([name, *free]), integrand, low, high, "".join(f", {p}" for p in free)
        )


@dataclass(frozen=True)
class _Lazy:
    """An argument of a template: {0} prints it, and {0:()} with the brackets that an operand needs."""

    writer: Writer
    node: Any

    def __format__(self, style: str) -> str:
        if isinstance(self.node, str):
            return self.node
        return self.writer.operand(self.node) if style else self.writer.text(self.node)


def _is_call(text: str) -> bool:
    """Whether the text is one call, and not an operation on calls."""
    head, depth = re.match(r"[\w.]+\(", text), 0
    for character in text[head.end() : -1] if head else ")":
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return True


def _negated(term: Expr) -> Expr:
    number, rest = term.as_coeff_Mul()
    if number == -1:
        return rest
    return -number if rest == 1 else sp.Mul(-number, *sp.Mul.make_args(rest), evaluate=False)


def _number(value: Expr) -> str:
    try:
        return repr(value.p / value.q)
    except OverflowError:
        return "-1e999" if value < 0 else "1e999"
