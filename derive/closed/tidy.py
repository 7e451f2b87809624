"""Short forms of constants. Functions are masked first, so that sympy only ever sees small polynomials."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import Expr, S

from infogap.core.language.factoring import factor, with_masks
from infogap.core.prover.assumptions import Assumptions
from infogap.derive.notation import eps_c

_MAX_OPERATIONS = 400
_LOGARITHMS = (sp.log, sp.loggamma, sp.asinh)


@lru_cache(maxsize=4096)
def factored(value: Expr) -> Expr:
    """`value` as a product, each factor in the shortest of a few groupings."""
    if value.is_Atom or sp.count_ops(value) > _MAX_OPERATIONS:
        return value
    masked, meanings = with_masks(value)
    logs = [mask for mask, meaning in meanings.items() if isinstance(meaning, _LOGARITHMS)]

    def grouped(part: Expr) -> Expr:
        base, power = part.as_base_exp()
        if not base.is_Add:
            return part.xreplace(meanings)
        if base.has(*logs) and not any(base.diff(log).has(*logs) for log in logs):
            return _merged_logs(base, logs, meanings) ** power
        pivots = sorted(base.free_symbols, key=lambda symbol: (symbol != eps_c, symbol.name))
        forms = [base, *(_collected(base, pivot) for pivot in pivots[:4] if len(base.args) > 2)]
        return min(forms, key=sp.count_ops).xreplace(meanings) ** power

    product = sp.Mul(*map(grouped, sp.Mul.make_args(factor(masked))))
    return product if product == 0 or sp.count_ops(product) <= 2 * sp.count_ops(value) + 2 else value


@lru_cache(maxsize=4096)
def log_sum(value: Expr) -> Expr:
    """A sum of multiples of logarithms, with those of equal multiples merged."""
    masked, meanings = with_masks(value)
    logs = [mask for mask, meaning in meanings.items() if isinstance(meaning, _LOGARITHMS)]
    if not logs or not masked.is_polynomial(*logs) or any(masked.diff(log).has(*logs) for log in logs):
        return factored(value)
    return _merged_logs(masked, logs, meanings)


def common_factor(
    products: Sequence[Expr], factors: Iterable[Expr], is_usable: Callable[[Expr], Any]
) -> Expr:
    """The product of those usable factors whose removal from all the products shortens them."""
    common = S.One
    for each in factors:
        before, after = (
            sum(sp.count_ops(p / divisor) for p in products) for divisor in (common, common * each)
        )
        if after < before and is_usable(each):
            common *= each
    return common


def upright(value: Expr, facts: Assumptions) -> Expr:
    """With each difference in a product turned so that it is positive, and no minus sign left in front."""
    if not value.args or isinstance(value, sp.Piecewise):
        return value
    parts = [upright(part, facts) for part in value.args]
    if not value.is_Mul:
        lazy = {"evaluate": False} if isinstance(value, sp.exp | sp.loggamma) else {}
        return value if parts == list(value.args) else value.func(*parts, **lazy)
    sign, powers = S.One, [part.as_base_exp() for part in parts]
    sums = {i: facts.sign(base) for i, (base, power) in enumerate(powers) if base.is_Add and power.is_odd}
    turned = [index for index, known in sums.items() if known == -1]
    is_negative = parts[0].is_negative is True and parts[0].is_number
    if is_negative != (len(turned) % 2 == 1):
        turned += [index for index, known in sums.items() if known is None][:1]
    for index in turned:
        parts[index], sign = (-powers[index][0]) ** powers[index][1], -sign
    return sp.Mul(sign, *parts)


def _merged_logs(linear: Expr, logs: Sequence[Expr], meanings: dict[Expr, Expr]) -> Expr:
    total = factor(linear.xreplace(dict.fromkeys(logs, S.Zero))).xreplace(meanings)
    products: dict[Expr, Expr] = defaultdict(lambda: S.One)
    for mask in logs:
        multiple, meaning = factor(linear.diff(mask)), meanings[mask]
        if not isinstance(meaning, sp.log):
            total += multiple.xreplace(meanings) * meaning
        elif multiple != 0 and (opposite := factor(-multiple)) in products:
            products[opposite] /= meaning.args[0]
        elif multiple != 0:
            products[multiple] *= meaning.args[0]
    for multiple, inside in products.items():
        if multiple.could_extract_minus_sign() and inside.as_numer_denom()[1] != 1:
            multiple, inside = -multiple, 1 / inside
        total += multiple.xreplace(meanings) * sp.log(inside)
    return total


def _collected(polynomial: Expr, pivot: Expr) -> Expr:
    groups: dict[Expr, list[Expr]] = defaultdict(list)
    for term in polynomial.args:
        rest, power = term.as_independent(pivot, as_Add=False)
        groups[power].append(rest)
    return sp.Add(*(factor(sp.Add(*terms)) * power for power, terms in groups.items()))
