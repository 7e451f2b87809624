"""Statements as text and as LaTeX: in the paper's notation, or with a user's own names."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import Basic
from sympy.core.function import AppliedUndef

from infogap.core.language import latex, logic, mathematics
from infogap.core.language.aggregates import Aggregate, Supremum, Total
from infogap.core.language.logic import Abbreviation, Both, Either, If, Iff, Quantifier, Typed, Untrue
from infogap.core.language.printing import LATEX, TEXT, Notation, Printer, Rule, fill, named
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
    "Q_top": ("Q∗", "Q^*"),
    "theta_low": ("θlow", r"\theta_{\mathrm{low}}"),
    "theta_high": ("θhigh", r"\theta_{\mathrm{high}}"),
    "P_low": ("Plow", r"P_{\mathrm{low}}"),
    "P_high": ("Phigh", r"P_{\mathrm{high}}"),
    "eps_x": ("εx", r"\varepsilon_x"),
    "a_r": ("ε1ʳ", r"\varepsilon^r_1"),
    "b_r": ("ε2ʳ", r"\varepsilon^r_2"),
}

_GREEK = {"alpha": "α", "theta": "θ", "lambda": "λ", "mu": "μ", "Sigma": "Σ", "rho": "ρ", "delta": "δ"}


# Each of these has its text, and then its LaTeX.
_RELATIONS = {
    "<": ("<", "<"),
    "<=": ("≤", r"\le"),
    ">": (">", ">"),
    ">=": ("≥", r"\ge"),
    "==": ("=", "="),
    "!=": ("≠", r"\ne"),
}
_CONNECTIVES = {
    Both: (" and ", r" \text{ and } "),
    Either: (" or ", r" \text{ or } "),
    If: (" ⇒ ", r" \;\Rightarrow\; "),
    Iff: (" ⇔ ", r" \;\Leftrightarrow\; "),
}
_QUANTIFIERS = {
    logic.ForAll: ("for all #0: #1", r"\text{for all } #0 :\; #1"),
    logic.Exists: ("there is #0: #1", r"\text{there is } #0 :\; #1"),
}
_AGGREGATES = {
    Supremum: ("sup {#0: #1}", r"\sup \{ #0 :\; #1 \}"),
    Total: ("Σ[#0 < #2] (#1)", r"\Bigl(\sum_{#0 < #2} #1\Bigr)"),
}
_TEMPLATES = {
    **dict.fromkeys((Untrue, sp.Not), ("not (#0)", r"\neg (#0)")),
    sp.Trace: ("(#0)", "(#0)"),
    logic.Continuous: ("#0 is continuous", r"#0 \text{ is continuous}"),
    logic.Integrable: ("#0 is integrable", r"#0 \text{ is integrable}"),
    logic.Symmetric: ("#0 is symmetric", r"#0 \text{ is symmetric}"),
    logic.HasSlope: ("d/dx [#0] = #2 at x = #1", r"\frac{\partial}{\partial x} #0 \Big|_{x = #1} = #2"),
    logic.HasDerivative: ("d/dx [#0] = #1", r"\frac{d}{dx} [#0] = #1"),
}
_BREAKS = {
    r"\text{ and }",
    r"\text{ or }",
    "+",
    "-",
    "=",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\Rightarrow",
    r"\Leftrightarrow",
}

_LONG = 200  # characters of LaTeX

_FROM_SYMPY = {sp.And: Both, sp.Or: Either, sp.Not: Untrue, sp.Implies: If, sp.Equivalent: Iff}


def text(node: Basic, paper: bool = True) -> str:
    printed = _text_notation(paper)(node).replace("**", "^")
    return printed.replace("*", "·").replace(" - ", " − ") if paper else printed


def _latex(node: Basic, paper: bool) -> str:
    """With a break allowed after each connective, relation and sign that is outside all groups."""
    printed, depth, parts = _latex_notation(paper)(node), 0, []
    if len(printed) > _LONG:  # no line can end inside brackets that grow
        printed = printed.replace(r"\left(", "(").replace(r"\right)", ")")
    for token in re.split(r"(\\text\{ (?:and|or) \}|\\[A-Za-z]+|\\.|[{}]| [-+=<>] )", printed):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        parts.append(f"{token}{{}}{BREAK}" if depth == 0 and token.strip() in _BREAKS else token)
    return "".join(parts)


def in_words(words: str) -> tuple[str, str]:
    """The two templates of an abbreviation that reads as a clause."""
    spans = mathematics.spans(re.sub(r"#(\d)", r"z\1", words))  # a slot is a variable like any other
    typeset = "".join(span.latex or rf"\text{{{span.text}}}" for span in spans)
    return words, re.sub(r"z_\{(\d)\}", r"#\1", typeset)


@lru_cache(maxsize=4096)
def formula(node: Basic, paper: bool = True) -> Formula:
    node = _bare(node)
    if not isinstance(node, Both) or is_chain(node):
        return Formula(text(node, paper), _latex(node, paper))
    whole = [formula(part, paper) for part in node.args]
    parts = tuple(line for part in whole for line in part.parts or [part])
    # Each part is printed once: the whole is put together from them.
    loose = [_needs_brackets(_bare(part), Both) for part in node.args]
    columns = ([each.text for each in whole], [each.latex for each in whole])
    joints = (_CONNECTIVES[Both][0], _CONNECTIVES[Both][1] + BREAK)
    plain, typeset = (
        joint.join(f"({each})" if bracket else each for each, bracket in zip(column, loose, strict=True))
        for joint, column in zip(joints, columns, strict=True)
    )
    return Formula(plain, typeset, parts)


@cache
def _text_notation(paper: bool) -> Notation:
    return TEXT.extended(
        {
            **_statements(partial(name_in_text, paper=paper)),
            sp.Function: lambda printer, call: _call(printer, name_in_text(call.func.__name__, paper), call),
            sp.Abs: "|#0|",
            sp.Max: named("max"),
            sp.Min: named("min"),
            sp.Piecewise: _cases,
            sp.Integral: partial(_integral, "∫ #0 d#1", "∫[#2, #3] #0 d#1"),
            sp.Transpose: lambda printer, node: f"{printer.parenthesize(node.arg, 100)}ᵀ",
            sp.Inverse: lambda printer, node: f"{printer.parenthesize(node.arg, 100)}⁻¹",
            sp.Determinant: "det(#0)",
            type(sp.oo): "∞",
            type(-sp.oo): "-∞",
            sp.CRootOf: lambda printer, root: f"{root.evalf(15)}… (a root of {printer.text(root.expr)})",
        },
        positive_first=paper,
    )


@cache
def _latex_notation(paper: bool) -> Notation:
    return LATEX.extended(
        {
            **_statements(partial(_name_in_latex, paper=paper)),
            AppliedUndef: lambda printer, call: _call(
                printer, _name_in_latex(call.func.__name__, paper), call
            ),
            sp.Piecewise: _cases_in_latex,
            sp.Integral: partial(_integral, r"\int_S #0 \, d#1", r"\int_{#2}^{#3} #0 \, d#1"),
        },
        raised="#0^{#1}",
        positive_first=paper,
    )


def _statements(name: Callable[[str], str]) -> dict[type, Rule]:
    """The rules that text and LaTeX share."""
    return {
        **dict.fromkeys((sp.Symbol, sp.MatrixSymbol), lambda _, node: name(node.name)),
        **dict.fromkeys((*_CONNECTIVES, sp.And, sp.Or, sp.Implies, sp.Equivalent), _connective),
        **{kind: partial(_by_template, templates) for kind, templates in _TEMPLATES.items()},
        Abbreviation: lambda printer, node: _by_template((node.text, node.latex), printer, node),
        Typed: lambda printer, node: printer.text(node.args[0]),
        Quantifier: _quantifier,
        Aggregate: _aggregate,
        sp.Rel: lambda printer, test: f"{_side(printer, test.lhs)} {_rest_of(printer, test)}",
    }


def name_in_text(name: str, paper: bool) -> str:
    if not paper:
        return name
    stem = name.rstrip("'")
    greek = re.sub("[A-Za-z]+", lambda word: _GREEK.get(word[0], word[0]), stem)
    return _PAPER.get(stem, [greek.replace("_", "")])[0] + name[len(stem) :]


def _name_in_latex(name: str, paper: bool) -> str:
    stem = name.rstrip("'")
    return (_PAPER[stem][1] if paper and stem in _PAPER else latex.symbol(stem)) + name[len(stem) :]


def _by_template(templates: tuple[str, str], printer: Printer, node: Basic) -> str:
    return fill(templates[printer.notation.is_latex], *map(printer.text, node.args))


def _call(printer: Printer, name: str, call: Basic) -> str:
    return f"{name}({', '.join(map(printer.text, call.args))})"


def _rest_of(printer: Printer, test: Any) -> str:
    return f"{_RELATIONS[test.rel_op][printer.notation.is_latex]} {_side(printer, test.rhs)}"


def _side(printer: Printer, side: Basic) -> str:
    """A sum needs no brackets when it is a whole side."""
    written = printer.text(side)
    return written.removeprefix(r"\Bigl(").removesuffix(r"\Bigr)") if isinstance(side, Total) else written


def _quantifier(printer: Printer, node: Quantifier) -> str:
    template = _QUANTIFIERS[type(node)][printer.notation.is_latex]
    body = node.body
    if isinstance(body, If) and _is_range_of(node.variables, body.args[0]):  # as in "for all t ∈ S"
        return fill(template, *map(printer.text, body.args))
    return fill(template, ", ".join(map(printer.text, node.variables)), printer.text(body))


def _is_range_of(variables: tuple[sp.Symbol, ...], test: Basic) -> bool:
    is_counted = isinstance(test, sp.Lt) and isinstance(test.lhs, logic.Index)
    return test.args[:1] == variables and (is_counted or isinstance(test, logic.inside))


def _aggregate(printer: Printer, node: Aggregate) -> str:
    body = node.args[0].body
    inner = printer.parenthesize(body, 45) if isinstance(node, Total) else printer.text(body)
    template = _AGGREGATES[type(node)][printer.notation.is_latex]
    return fill(template, printer.text(node.variable), inner, *map(printer.text, node.args[1:]))


def _connective(printer: Printer, node: Any) -> str:
    kind, parts = _FROM_SYMPY.get(type(node), type(node)), list(map(_bare, node.args))
    if len(parts) == 1:
        return printer.text(parts[0])
    if parts and is_chain(node):
        return " ".join([printer.text(parts[0].lhs), *(_rest_of(printer, link) for link in parts)])
    texts = (f"({printer.text(p)})" if _needs_brackets(p, kind) else printer.text(p) for p in parts)
    return _CONNECTIVES[kind][printer.notation.is_latex].join(texts)


def _cases(printer: Printer, node: sp.Piecewise) -> str:
    cases = (
        f"{printer.text(value)} " + ("otherwise" if test == sp.true else f"if {printer.text(test)}")
        for value, test in node.args
    )
    return "{" + "; ".join(cases) + "}"


def _cases_in_latex(printer: Printer, node: sp.Piecewise) -> str:
    rows = (
        rf"{printer.text(value)} & "
        + (r"\text{otherwise}" if test == sp.true else rf"\text{{if }} {printer.text(test)}")
        for value, test in node.args
    )
    return r"\begin{cases} " + r" \\ ".join(rows).replace(r"\frac", r"\dfrac") + r" \end{cases}"


def _integral(whole: str, part: str, printer: Printer, node: sp.Integral) -> str:
    ends = node.limits[0][1:]
    template = whole if ends == (logic.low, logic.high) else part
    return fill(template, printer.parenthesize(node.function, 45), *map(printer.text, node.limits[0]))


def _needs_brackets(node: Any, within: type) -> bool:
    kind = _FROM_SYMPY.get(type(node), type(node))
    mixed = {kind, within} == {Both, Either} and not is_chain(node)
    return mixed or kind in (If, Iff) or isinstance(node, Quantifier)


def _bare(node: Any) -> Any:
    while isinstance(node, Typed) or (isinstance(node, Both | Either) and len(node.args) == 1):
        node = node.args[0]
    return node


def is_chain(node: Any) -> bool:
    links = [_bare(part) for part in node.args]
    is_order = all(getattr(link, "rel_op", "") in ("<", "<=") for link in links)
    return isinstance(node, Both) and is_order and all(p.rhs == q.lhs for p, q in pairwise(links))
