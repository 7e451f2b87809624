"""The one translator from statements to SMT-LIB.

Whatever is not polynomial becomes a variable, tied down by true axioms. That is sound, but a model may
then mean nothing: `Script.exact` says whether a model is one of the original statements.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean, BooleanAtom

from infogap.core.language.aggregates import Supremum, Total, canonical, may_be_infinite
from infogap.core.language.branching import branches
from infogap.core.language.logic import (
    Abbreviation,
    Both,
    Either,
    End,
    If,
    Iff,
    Index,
    Property,
    Typed,
    Untrue,
)
from infogap.core.language.printing import TEXT, digits_of
from infogap.core.prover.axioms import MAX_ROOT, bounds, relations, sign_facts
from infogap.core.prover.grounding import has_quantifier
from infogap.errors import Undecided

_MAX_DEGREE, _BRIEF_DEGREE = 200, 8  # a higher power is not multiplied out
_MAX_SPLITS = 2  # nested, within one product
_CONNECTIVES = {
    **dict.fromkeys((Both, sp.And), "and"),
    **dict.fromkeys((Either, sp.Or), "or"),
    **dict.fromkeys((Untrue, sp.Not), "not"),
    **dict.fromkeys((If, sp.Implies), "=>"),
    **dict.fromkeys((Iff, sp.Equivalent), "="),
    sp.ITE: "ite",
    sp.Xor: "xor",
}
_RELATIONS = {"==": "=", "!=": "distinct"}


class Script:
    """A `brief` one has only the axioms of sign, and no names for a reader."""

    def __init__(self, statements: Sequence[Boolean], *, brief: bool = False) -> None:
        self.variables: dict[Basic, str] = {}
        self.exact = True
        self._brief, self._degree = brief, _BRIEF_DEGREE if brief else _MAX_DEGREE
        self._declarations: list[str] = []
        self._opaque: list[Expr] = []
        self._chosen: dict[Expr, Expr] = {}  # the branch of each case that is being written
        self._known: dict[Basic, str] = {}
        self._suprema: dict[Expr, None] = {}  # as they were written, by name and arguments
        self._finite: dict[str, None] = {}  # the real terms that are compared with what may be infinite
        lines = [self._statement(statement) for statement in statements]
        pairs = combinations(list(self._suprema), 2)
        lines += [self._statement(each) for pair in pairs for each in relations(*pair)]
        # An axiom may bring in new terms; those get their own bounds, and no more.
        done, axioms = 0, sign_facts if brief else bounds
        for _ in range(2):
            terms, done = self._opaque[done:], len(self._opaque)
            lines += [self._statement(each) for term in terms for each in axioms(term)]
        pairs = combinations([] if brief else list(self._opaque), 2)
        lines += [self._statement(each) for pair in pairs for each in relations(*pair)]
        # Finitely many terms are compared with ∞, so any number above them all can play its part.
        if infinity := self.variables.get(sp.oo):
            lines += [f"(< {term} {infinity})" for term in self._finite]
            lines += [
                f"(<= {name} {infinity})" for n, name in self.variables.items() if isinstance(n, Supremum)
            ]
        self.body = "".join([*self._declarations, *(f"(assert {line})\n" for line in lines)])

    def _statement(self, node: Any) -> str:
        if isinstance(node, BooleanAtom):
            return "true" if node else "false"
        if isinstance(node, Abbreviation) and not has_quantifier(node):
            return self._statement(node.unfolded())
        if isinstance(node, Typed):
            return self._statement(node.args[0])
        if isinstance(node, Property | Abbreviation):
            self.exact = False
            return self._variable(canonical(node), "Bool")
        if node.is_Relational:
            sides = map(self._extended if any(map(may_be_infinite, node.args)) else self.term, node.args)
            return f"({_RELATIONS.get(node.rel_op, node.rel_op)} {' '.join(sides)})"
        if node.func not in _CONNECTIVES:
            raise Undecided(f"the solver does not take {type(node).__name__} as a statement")
        head, parts = _CONNECTIVES[node.func], [self._statement(part) for part in node.args]
        if head in ("and", "or") and len(parts) < 2:
            return parts[0] if parts else "true" if head == "and" else "false"
        return f"({head} {' '.join(parts)})"

    def _extended(self, side: Any) -> str:
        """One side of a comparison in which either may be infinite."""
        if not may_be_infinite(side):
            self._finite[self.term(side)] = None
            return self.term(side)
        if isinstance(side, Abbreviation):
            self._suprema |= {side: None} if isinstance(side.unfolded(), Supremum) else {}
            return self._extended(side.unfolded())
        if cases := branches(side):
            return self._by_cases(cases, self._extended)
        self.exact &= not isinstance(side, Supremum)
        return self._variable(canonical(side))

    def term(self, node: Expr) -> str:
        if node not in self._known:
            self._known[node] = self._term(node)
        return self._known[node]

    def _term(self, node: Any) -> str:
        if node.is_Rational:
            above, below = digits_of(abs(node.p)), digits_of(node.q)
            text = f"{above}.0" if node.q == 1 else f"(/ {above}.0 {below}.0)"
            return f"(- {text})" if node.p < 0 else text
        if isinstance(node, End | Supremum) or node.is_Number or node is sp.zoo or node is sp.I:
            raise Undecided(f"{node} may not be a real number, so the solver cannot compute with it")
        if node.is_Symbol:
            self.exact &= not isinstance(node, Index)
            if node.is_nonnegative and node not in self.variables:
                self._opaque.append(node)
            return self._variable(node)
        if isinstance(node, Abbreviation):
            return self.term(node.unfolded())
        if node.is_Add:
            return f"(+ {' '.join(map(self.term, node.args))})"
        if node.is_Mul or (node.is_Pow and node.exp.is_Integer and abs(node.exp) <= self._degree):
            return self._product(node)
        if (
            node.is_Pow
            and node.exp.is_Rational
            and 1 < abs(node.exp.p) <= self._degree
            and 1 < node.exp.q <= MAX_ROOT
        ):
            root = sp.Pow(node.base, sp.Rational(1, node.exp.q), evaluate=False)
            return self.term(sp.Pow(root, node.exp.p, evaluate=False))
        if node.is_Pow and node.exp.is_Rational and node.exp.p == -1:
            return f"(/ 1.0 {self.term(sp.Pow(node.base, -node.exp, evaluate=False))})"
        if cases := branches(node):
            return self.term(self._chosen[node]) if node in self._chosen else self._by_cases(cases, self.term)
        self.exact &= bool(
            node.is_Pow and node.exp.is_Rational and 1 < node.exp.q <= min(self._degree, MAX_ROOT)
        )
        self.exact &= not node.is_Pow or node.exp.as_numer_denom()[0] == 1
        node = canonical(node) if isinstance(node, Total | sp.Integral) else node
        if node not in self.variables:
            self._opaque.append(node)
        return self._variable(node)

    def _by_cases(self, cases: list[tuple[Expr, Boolean]], write: Callable[[Expr], str]) -> str:
        text = write(cases[-1][0])
        for value, condition in reversed(cases[:-1]):
            text = f"(ite {self._statement(condition)} {write(value)} {text})"
        return text

    def _product(self, node: Expr) -> str:
        """Cases are taken outside a product, so that each branch is a plain polynomial."""
        split = next((each for each in _cases_in(node) if each not in self._chosen), None)
        if split is None or len(self._chosen) >= _MAX_SPLITS:
            return self._plain_product(node)

        def write(value: Expr) -> str:
            outer, self._known, self._chosen[split] = self._known, {}, value
            text = self._product(node)
            self._known = outer
            del self._chosen[split]
            return text

        return self._by_cases(branches(split), write)

    def _plain_product(self, node: Expr) -> str:
        if node.is_Mul and node.args[0].is_Rational:  # so that a quotient and its negative share a term
            rest = sp.Mul(*node.args[1:], evaluate=False)
            return f"(* {self.term(node.args[0])} {self.term(rest)})"
        above: list[str] = []
        below: list[str] = []
        for factor in sp.Mul.make_args(node):
            if factor.is_Pow and factor.exp.is_Integer and abs(factor.exp) <= self._degree:
                (above if factor.exp > 0 else below).extend([self.term(factor.base)] * abs(int(factor.exp)))
            else:
                above.append(self.term(factor))
        top, bottom = (
            f"(* {' '.join(side)})" if len(side) > 1 else "".join(side) or "1.0" for side in (above, below)
        )
        return f"(/ {top} {bottom})" if below else top

    def _variable(self, node: Basic, sort: str = "Real") -> str:
        if node not in self.variables:
            # The number keeps apart terms that print alike, and keeps all clear of reserved words.
            label = "v" if self._brief else _label(node)
            name = self.variables[node] = f"|{label} {len(self.variables)}|"
            self._declarations.append(f"(declare-const {name} {sort})\n")
        return self.variables[node]


def _cases_in(node: Expr) -> Iterator[Expr]:
    if branches(node):
        yield node
    elif node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer):
        for part in node.args:
            yield from _cases_in(part)


@lru_cache(maxsize=4096)
def _label(node: Basic) -> str:
    text = TEXT(node)[:60].encode("ascii", "replace").decode()
    return "".join(each if each.isprintable() and each not in "|\\@." else "?" for each in text)
