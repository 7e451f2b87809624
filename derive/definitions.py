"""A user's own families. Each use is written out in full, so nothing later needs to know the definitions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from infogap.core.language.expressions import CONSTANTS, FUNCTIONS
from infogap.core.language.syntax import MAX_DEPTH, Call, Name, Node, children, parse
from infogap.core.language.unparsing import unparsed
from infogap.derive.laws.catalogue import ALL_FAMILIES
from infogap.derive.reading import FORM_NAMES, arguments_of, parameter_names
from infogap.errors import InputError, quoted, unknown

MAX_NODES = 50_000  # of a text once it is written out

_OURS = {*ALL_FAMILIES, *FORM_NAMES, *FUNCTIONS, "piecewise", "mvnormal", "discrete"}
_EXAMPLE = "lindley(t) = pdf((1 + x)*exp(-t*x), 0, inf)"


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Node  # with earlier definitions written out

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


class Definitions:
    """Those of a text with one a line, or of several such texts."""

    def __init__(self, let: str | Iterable[str] | None = ()) -> None:
        self.by_name: dict[str, Definition] = {}
        is_several = isinstance(let, Iterable) and not isinstance(let, str)
        texts: Any = let if is_several else filter(None, [let])
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"let takes text, not a {type(text).__name__}; for a file, pass its text")
            self.add(text)

    def add(self, text: str, source: str = "") -> None:
        """`source` names the file that the text came from, for messages."""
        lines = text.splitlines()
        for number, line in enumerate(lines, 1):
            try:
                if statement := line.partition("#")[0].strip().lstrip("\ufeff"):
                    self._define(statement)
            except InputError as error:
                if not source and len(lines) == 1:
                    raise
                raise InputError(f"{source}{', ' if source else ''}line {number}: {error}") from None

    def expanded(self, text: str) -> str:
        """A distribution's text with no family of the user's left in it."""
        if not self.by_name:
            return text
        tree = parse(text)
        if isinstance(tree, Name) and (own := self.by_name.get(tree.text)) and own.parameters:
            raise InputError(f"{own.name} needs its parameters: {own.signature}")
        full = self._written_out(tree)
        if strange := _calls(full) - _OURS:
            raise unknown("family or function", min(strange), [*_OURS, *self.by_name])
        return text if full == tree else unparsed(full)

    def _define(self, statement: str) -> None:
        left, equals, right = statement.partition("=")
        head = parse(left) if equals and left.count("(") == left.count(")") and left.strip() else None
        head = Call(head.text, ()) if isinstance(head, Name) else head
        if not (isinstance(head, Call) and head.head.isidentifier() and head.head not in ("neg", "not")):
            raise InputError(f"cannot read {quoted(statement)}: a definition looks like {_EXAMPLE}")
        name, parameters = head.head, _parameters(head)
        if name in {*_OURS, *CONSTANTS, "x", "and", "or"}:
            raise InputError(f"{quoted(name)} is built in; give your family another name")
        body = self._written_out(parse(right), parameters)
        calls, free = _calls(body), parameter_names(body) - {*parameters, *CONSTANTS}
        if name in calls | free and name not in self.by_name:
            raise InputError(f"{name} uses itself; a definition may use only those before it")
        if strange := calls - _OURS:
            error = unknown("family or function", min(strange), [*_OURS, *self.by_name])
            raise InputError(f"in {name}, {error}")
        if "x" in free:
            raise InputError(f"in {name}, x is outside pdf(FORMULA, LOW, HIGH), cdf(...) or transformed(...)")
        if free:
            raise InputError(f"{name} uses {quoted(min(free))}, which is not one of its parameters")
        definition = Definition(name, parameters, body)
        if self.by_name.setdefault(name, definition) != definition:
            raise InputError(f"{name} is defined twice")

    def _written_out(self, tree: Node, hidden: tuple[str, ...] = ()) -> Node:
        """`hidden` are parameters, which keep their meaning even if a family has the same name."""
        work = count()

        def copied(node: Node, values: Mapping[str, Node], depth: int) -> Node:
            if next(work) > MAX_NODES or depth > MAX_DEPTH:
                limits = f"{MAX_NODES:,} terms and {MAX_DEPTH} levels"
                raise InputError(f"with the definitions written out, the text is past the limit of {limits}")
            if isinstance(node, Name) and node.text in values:
                return copied(values[node.text], {}, depth)
            if not isinstance(node, Call):
                return node
            return node.mapped(lambda child: copied(child, values, depth + 1))

        def visit(node: Node, depth: int) -> Node:
            if isinstance(node, Name) and node.text not in hidden and (own := self.by_name.get(node.text)):
                return node if own.parameters else copied(own.body, {}, depth)
            if not isinstance(node, Call):
                return node
            call = node.mapped(lambda child: visit(child, depth + 1))
            if not (own := self.by_name.get(call.head)):
                return call
            arguments = arguments_of(call, own.parameters)
            if any("x" in parameter_names(argument) for argument in arguments):  # a density would capture it
                raise InputError(f"x is the variable of a density, so it cannot be an argument of {own.name}")
            return copied(own.body, dict(zip(own.parameters, arguments, strict=True)), depth)

        return visit(tree, 0)


def _parameters(head: Call) -> tuple[str, ...]:
    names = tuple(argument.text for argument in head.arguments if isinstance(argument, Name))
    if len(set(names)) != len(head.arguments):
        raise InputError(f"the parameters of {head.head} must be names, all different")
    if taken := set(names) & {"x", *CONSTANTS}:
        raise InputError(f"{min(taken)} has a meaning already, so it cannot be a parameter of {head.head}")
    return names


def _calls(node: Node) -> set[str]:
    """The names of the families and functions that a tree calls."""
    own = {node.head} if isinstance(node, Call) and node.head.isidentifier() else set()
    return own.union(*map(_calls, children(node))) - {"neg", "and", "or", "not"}
