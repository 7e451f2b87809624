"""Statements as text and as LaTeX, in the paper's notation."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import Basic
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from infogap.core.language import logic
from infogap.core.language.logic import Abbreviation, Both, Either, If, Iff, Quantifier, Typed, Untrue
from infogap.proofs.checker.verdicts import BREAK, Formula

# name: (text, LaTeX)
_PAPER = {
    "a": ("ε1", r"\varepsilon_1"),
    "b": ("ε2", r"\varepsilon_2"),
    "eps_c": ("εc", r"\varepsilon_c"),
    "P": ("P", "P"),
    "theta_b": ("θb", r"\theta_b"),
    "theta_l": ("θl", r"\theta_l"),
    "theta_rs": ("θrs", r"\theta_{rs}"),
    "x_min": ("inf S", r"\inf S"),
    "x_max": ("sup S", r"\sup S"),
    "Q_top": ("Q*", "Q^*"),
}
_GREEK = {"alpha": "α", "theta": "θ", "lambda": "λ", "mu": "μ", "Sigma": "Σ", "rho": "ρ"}
_WORDS = {
    "<": ("<", "<"),
    "<=": ("≤", r"\le"),
    ">": (">", ">"),
    ">=": ("≥", r"\ge"),
    "==": ("=", "="),
    "!=": ("≠", r"\ne"),
    Both: (" and ", r" \;\wedge\; "),
    Either: (" or ", r" \;\vee\; "),
    If: (" ⇒ ", r" \;\Rightarrow\; "),
    Iff: (" ⇔ ", r" \;\Leftrightarrow\; "),
    Untrue: ("not ", r"\neg "),
    logic.ForAll: ("for all #0: #1", r"\forall #0 :\; #1"),
    logic.Exists: ("there is #0: #1", r"\exists #0 :\; #1"),
    logic.Continuous: ("#0 is continuous", r"#0 \text{ is continuous}"),
    logic.Integrable: ("#0 is integrable", r"#0 \text{ is integrable}"),
    logic.Symmetric: ("#0 is symmetric", r"#0 \text{ is symmetric}"),
    logic.HasDerivative: ("d/dx [#0] = #1", r"\frac{d}{dx} [#0] = #1"),
}
_BREAKS = {"+", "-", "=", "<", ">", r"\le", r"\ge", r"\wedge", r"\vee", r"\Rightarrow", r"\Leftrightarrow"}
_LONG = 200  # characters of LaTeX
_FROM_SYMPY = {sp.And: Both, sp.Or: Either, sp.Not: Untrue, sp.Implies: If, sp.Equivalent: Iff}


def text(node: Basic, paper: bool = True) -> str:
    return _Text(paper).doprint(node)


@lru_cache(maxsize=4096)
def formula(node: Basic, paper: bool = True) -> Formula:
    node = _bare(node)
    if not isinstance(node, Both) or _is_chain(node):
        return Formula(text(node, paper), _Latex(paper).doprint(node))
    whole = [formula(part, paper) for part in node.args]
    parts = tuple(line for part in whole for line in part.parts or [part])
    # Each part is printed once: the whole is put together from them.
    loose = [_needs_brackets(_bare(part), Both) for part in node.args]
    columns = ([each.text for each in whole], [each.latex for each in whole])
    joints = (_WORDS[Both][0], _WORDS[Both][1] + BREAK)
    plain, latex = (
        joint.join(f"({each})" if bracket else each for each, bracket in zip(column, loose, strict=True))
        for joint, column in zip(joints, columns, strict=True)
    )
    return Formula(plain, latex, parts)


def _needs_brackets(node: Any, within: type) -> bool:
    kind = _FROM_SYMPY.get(type(node), type(node))
    mixed = {kind, within} == {Both, Either} and not _is_chain(node)
    return mixed or kind in (If, Iff) or isinstance(node, Quantifier)


def _filled(template: str, parts: list[str]) -> str:
    return re.sub(r"#(\d)", lambda slot: parts[int(slot[1])], template)


def _bare(node: Any) -> Any:
    while isinstance(node, Typed) or (isinstance(node, Both | Either) and len(node.args) == 1):
        node = node.args[0]
    return node


def _is_chain(node: Any) -> bool:
    links = [_bare(part) for part in node.args]
    is_order = all(getattr(link, "rel_op", "") in ("<", "<=") for link in links)
    return isinstance(node, Both) and is_order and all(p.rhs == q.lhs for p, q in pairwise(links))


@lru_cache(maxsize=1 << 14)
def _printed(column: int, paper: bool, node: Basic) -> str:
    """The same terms recur all through a proof, and sympy sorts each sum whenever it prints it."""
    return _printer(column, paper)._afresh(node)


@lru_cache
def _printer(column: int, paper: bool) -> Any:
    return (_Text, _Latex)[column](paper)


class _Statements:
    """The part that the two printers share. `column` picks text or LaTeX from the tables."""

    column: int

    def __init__(self, paper: bool) -> None:
        super().__init__()
        self.paper = paper

    def _print(self, node: Any, **options: Any) -> str:
        if options or not isinstance(node, Basic):
            return self._afresh(node, **options)
        return _printed(self.column, self.paper, node)

    def _afresh(self, node: Any, **options: Any) -> str:
        node = _bare(node)
        kind = _FROM_SYMPY.get(type(node), type(node))
        if isinstance(node, Abbreviation):
            printed = _filled((node.text, node.latex)[self.column], [self._print(part) for part in node.args])
            return f"{printed}^{{{options['exp']}}}" if "exp" in options else printed
        if isinstance(node, sp.Rel):
            return f"{self._print(node.lhs)} {_WORDS[node.rel_op][self.column]} {self._print(node.rhs)}"
        if isinstance(node, sp.Trace):
            return f"({self._print(node.arg)})"
        if kind not in _WORDS:
            return super()._print(node, **options)  # type: ignore[misc]
        word = _WORDS[kind][self.column]
        if isinstance(node, Quantifier):
            return _filled(word, [", ".join(map(self._print, node.variables)), self._print(node.body)])
        if isinstance(node, logic.Property):
            return _filled(word, [self._print(part) for part in node.args])
        if kind is Untrue:
            return f"{word}({self._print(node.args[0])})"
        if node.args and _is_chain(node):
            links = [_bare(part) for part in node.args]
            rest = (f"{_WORDS[link.rel_op][self.column]} {self._print(link.rhs)}" for link in links)
            return " ".join([self._print(links[0].lhs), *rest])
        return word.join(self._part(_bare(part), kind) for part in node.args)

    def _part(self, node: Any, within: type) -> str:
        return f"({self._print(node)})" if _needs_brackets(node, within) else self._print(node)


class _Text(_Statements, StrPrinter):
    column = 0

    def doprint(self, node: Basic) -> str:
        printed = super().doprint(node).replace("**", "^")
        return printed.replace("*", "·").replace(" - ", " − ") if self.paper else printed

    def _name(self, name: str) -> str:
        if not self.paper:
            return name
        stem = name.rstrip("'")
        greek = re.sub("[A-Za-z]+", lambda word: _GREEK.get(word[0], word[0]), stem)
        return _PAPER.get(stem, [greek.replace("_", "")])[0] + name[len(stem) :]

    def _print_Symbol(self, node: Any) -> str:
        return self._name(node.name)

    _print_MatrixSymbol = _print_Symbol

    def _print_Function(self, node: Any) -> str:
        return f"{self._name(node.func.__name__)}({self.stringify(node.args, ', ')})"

    def _print_Abs(self, node: Any) -> str:
        return f"|{self._print(node.args[0])}|"

    def _print_Max(self, node: Any) -> str:
        return f"{type(node).__name__.lower()}({self.stringify(node.args, ', ')})"

    _print_Min = _print_Max

    def _print_Piecewise(self, node: Any) -> str:
        cases = (
            f"{self._print(value)} " + ("otherwise" if test == sp.true else f"if {self._print(test)}")
            for value, test in node.args
        )
        return "{" + "; ".join(cases) + "}"

    def _print_Integral(self, node: Any) -> str:
        start, end = node.limits[0][1:]
        limits = (
            "" if (start, end) == (logic.low, logic.high) else f"[{self._print(start)}, {self._print(end)}]"
        )
        return f"∫{limits} {self.parenthesize(node.function, 45)} dx"

    def _print_Transpose(self, node: Any) -> str:
        return f"{self.parenthesize(node.arg, 100)}ᵀ"

    def _print_Inverse(self, node: Any) -> str:
        return f"{self.parenthesize(node.arg, 100)}⁻¹"

    def _print_Determinant(self, node: Any) -> str:
        return f"det({self._print(node.arg)})"

    def _print_Infinity(self, node: Any) -> str:
        return "∞"

    def _print_ComplexRootOf(self, node: Any) -> str:
        return f"{node.evalf(15)}… (a root of {self._print(node.expr)})"


class _Latex(_Statements, LatexPrinter):
    column = 1

    def doprint(self, node: Basic) -> str:
        """With a break allowed after each connective, relation and sign that is outside all groups."""
        printed, depth, parts = super().doprint(node), 0, []
        if len(printed) > _LONG:  # no line can end inside brackets that grow
            printed = printed.replace(r"\left(", "(").replace(r"\right)", ")")
        for token in re.split(r"(\\[A-Za-z]+|\\.|[{}]| [-+=<>] )", printed):
            depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
            parts.append(token + f"{{}}{BREAK}" * (depth == 0 and token.strip() in _BREAKS))
        return "".join(parts)

    def _name(self, name: str) -> str:
        stem = name.rstrip("'")
        if self.paper and stem in _PAPER:
            return _PAPER[stem][1] + name[len(stem) :]
        if re.fullmatch(r"[A-Za-z]+_?[A-Za-z0-9]*", stem):
            return self._deal_with_super_sub(stem) + name[len(stem) :]
        return r"\mathrm{" + re.sub(r"[^A-Za-z0-9]", "-", name) + "}"

    def _print_Symbol(self, node: Any, style: str = "plain") -> str:
        return self._name(node.name)

    _print_MatrixSymbol = _print_Symbol

    def _print_AppliedUndef(self, node: Any, exp: str | None = None) -> str:
        call = f"{self._name(node.func.__name__)}({', '.join(map(self._print, node.args))})"
        return f"{call}^{{{exp}}}" if exp else call

    def _print_Integral(self, node: Any) -> str:
        start, end = node.limits[0][1:]
        whole = (start, end) == (logic.low, logic.high)
        limits = "_S" if whole else f"_{{{self._print(start)}}}^{{{self._print(end)}}}"
        return rf"\int{limits} {self.parenthesize(node.function, 45)} \, dx"
