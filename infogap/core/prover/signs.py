"""The rule of signs: what the signs of a formula's parts say of the whole."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr

from infogap.core.language.functions import singularities, traits

# The sign of a part, or None. If the flag is set, the part may also vanish.
SignOf = Callable[[Expr, bool], int | None]


def sign_by_rule(node: Expr, sign_of: SignOf, *, weak: bool = False) -> int | None:
    """Of a product, a power or a function. A `weak` sign allows zeros."""

    def are_positive(*parts: Expr, weak: bool = weak) -> bool:
        return all(sign_of(part, weak) == 1 for part in parts)

    if node.is_Mul:
        signs = [sign_of(factor, weak) for factor in node.args]
        return 0 if 0 in signs else None if None in signs else (-1) ** signs.count(-1)
    if (weak and isinstance(node, sp.Abs)) or (weak and node.is_Pow and node.exp.is_even):
        return 1
    if node.is_Pow:
        base = sign_of(node.base, weak)
        if base == 1 or (base and node.exp.is_even):
            return 1
        return base if base and node.exp.is_odd else None
    known = traits(node)
    if known.root is not None or (isinstance(node, sp.LambertW) and len(node.args) == 1):
        return sign_of(node.args[known.index] - (known.root or 0), weak)
    if known.low == 0:
        return 1 if weak or are_positive(*(gap for gap, _ in singularities(node))) else None
    if isinstance(node, sp.besseli):
        order, z = node.args
        if order == 0 or (order.is_even and (weak or sign_of(z, False))):
            return 1
        return 1 if are_positive(order + 1, z, weak=False) else None
    if isinstance(node, sp.Piecewise | sp.Min | sp.Max):
        cases = [case.expr for case in node.args] if isinstance(node, sp.Piecewise) else node.args
        return 1 if are_positive(*(case for case in cases if not (weak and case == 0))) else None
    return None
