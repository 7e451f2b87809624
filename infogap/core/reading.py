"""Whatever a user passes for a formula or a number, as an exact expression that is safe in sympy's hands."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat

import mpmath
import sympy as sp
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Unsupported
from infogap.core.balls.constants import narrow_ball, nearest_float, vetted
from infogap.core.balls.signs import sign
from infogap.core.balls.values import Value
from infogap.core.language.atoms import Atom
from infogap.core.language.expressions import build
from infogap.core.language.logic import with_parts
from infogap.core.language.numbers import exact_floats, exact_number
from infogap.core.language.rewriting import transformed
from infogap.core.language.syntax import Node, parse
from infogap.errors import InputError

Number = str | SupportsFloat  # as are Python's numbers, and those of numpy, mpmath and sympy
EXACT_TYPES = (str, Fraction, Decimal, Expr, mpmath.mpf)  # which may hold more than a float can


def expression(node: Node, symbols: Mapping[str, Symbol]) -> Expr:
    """The value of a syntax tree whose free names are all in `symbols`."""
    return build(node, symbols, vet)


def vet(formula: Any) -> Any:
    """With each constant that is exactly 0 written so, and each that sympy would misjudge sealed."""
    return transformed(formula, _vetted_node, {})


def _vetted_node(node: Any, parts: list[Any]) -> Any:
    node = with_parts(node, parts)
    if not (isinstance(node, Expr) and node.is_number):
        return node
    safe = vetted(node)
    return sp.S.Zero if (safe != node or node.has(Atom)) and sign(node) == 0 else safe


def exact(given: Any, what: str, *, infinite: bool = False) -> Expr:
    """`given` as an exact real constant; see `exact_number` for what a float means."""
    try:
        value = _converted(given)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    if value.free_symbols:
        raise InputError(f"{what} must be a number, and {min(map(str, value.free_symbols))} is a free symbol")
    if value in (sp.oo, -sp.oo):
        if not infinite:
            raise InputError(f"{what} must be finite")
    elif not value.is_Rational and not _is_real(value):
        raise InputError(f"{what} is not a real number")
    return value


def _converted(given: Any) -> Expr:
    if isinstance(given, str | Value):  # a Value vouches for its digits, and for no more
        return expression(parse(str(given)), {})
    return vet(exact_floats(given)) if isinstance(given, Expr) else exact_number(given)


def _is_real(constant: Expr) -> bool:
    """A ball ignores the negative part under a root, so each radicand is tested apart."""
    radicands = (power.base for power in constant.atoms(sp.Pow) if not power.exp.is_Integer)
    try:
        return narrow_ball(constant, 2).is_finite() and -1 not in map(sign, radicands)
    except Unsupported:
        return False


def underflows(given: Any, what: str) -> bool:
    """Whether it is one exact number that float64 would take for 0, so that only balls can answer for it."""
    if not isinstance(given, EXACT_TYPES):
        return False
    value = exact(given, what, infinite=True)
    return value != 0 and nearest_float(value) == 0
