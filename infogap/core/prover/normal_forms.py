"""Normal forms: factored quotients of polynomials in symbols, exponentials, logarithms and roots.

Each function here is an identity wherever its argument is defined. None of the solver's algebra is used.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

import sympy as sp
from sympy import Expr, S

from infogap.core.balls.signs import sign
from infogap.core.effort import GivingUp
from infogap.core.language.atoms import Atom, LambertW, Sealed
from infogap.core.language.factoring import factor, with_masks
from infogap.core.language.rewriting import without_atoms

MAX_POWER, _MAX_TERMS = 200, 600


class Root(Atom):
    """√z for z > 0. sympy would merge z·√z into one power, and so hide that (√z)² is z."""

    def definition(self) -> Expr:
        return sp.sqrt(self.args[0], evaluate=False)


def require(is_so: object) -> None:
    if not is_so:
        raise GivingUp


@lru_cache(maxsize=1 << 12)
def masked(form: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """`with_masks` is slow on a long polynomial, and is needed only to relate powers of one base."""
    if form.has(sp.exp, sp.E) or not all(power.exp.is_Integer for power in form.atoms(sp.Pow)):
        return with_masks(form)
    leaves = sp.ordered(form.atoms(sp.Function, sp.NumberSymbol, Sealed))
    masks = {leaf: sp.Symbol(f"_m{index:02}") for index, leaf in enumerate(leaves)}
    rational = form.xreplace(masks)
    return rational, {mask: leaf for leaf, mask in masks.items() if rational.has(mask)}


@lru_cache(maxsize=1 << 13)
def reduced(form: Expr) -> Expr:
    """As a product of irreducible polynomials, with no square of a root."""
    rational, meanings = masked(form)
    parts = []
    for part in sp.Mul.make_args(factor(rational)):
        require(len(part.as_base_exp()[0].args) <= _MAX_TERMS)
        part = part.xreplace(meanings)
        squares = {
            power: power.base.args[0] ** (power.exp // 2) * power.base ** (power.exp % 2)
            for power in part.atoms(sp.Pow)
            if isinstance(power.base, Root) and power.exp > 1
        }
        parts.append(reduced(part.xreplace(squares)) if squares else _without_root(part))
    return sp.Mul(*parts)


def _without_root(part: Expr) -> Expr:
    """A·z + B·√z is √z·(A·√z + B), which factoring alone does not see."""
    base, power = part.as_base_exp()
    for root in sp.ordered(base.atoms(Root)) if base.is_Add and power.is_Integer else ():
        even, odd = base.as_independent(root, as_Add=True)
        if even != 0 and root.args[0].is_Add and root.args[0].free_symbols:
            share, rest = reduced(even / root.args[0]), sp.Add(*(z / root for z in sp.Add.make_args(odd)))
            if not rest.has(root) and all(n > 0 or z.is_Rational for z, n in powers(share)):
                return (root * reduced(share * root + rest)) ** power
    return part


def powers(form: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The factors with their whole exponents. Of a sum and its negative, always the same one is given."""
    for part in sp.Mul.make_args(form):
        base, power = part.args if part.is_Pow and part.exp.is_Integer else (part, S.One)
        if base.is_Add:
            content, base = base.primitive()
            turn = -1 if base.could_extract_minus_sign() else 1
            yield turn * content, power
            base *= turn
        yield base, power


@lru_cache(maxsize=1 << 14)
def evident_sign(form: Expr) -> int | None:
    """The sign that a normal form has under no hypothesis."""
    if isinstance(form, sp.exp | sp.gamma | Root) or (form.is_Pow and not form.exp.is_Integer):
        return 1
    if not form.free_symbols:
        return sign(without_atoms(form))
    if form.is_Add:
        signs = set(map(evident_sign, form.args))
        return signs.pop() if len(signs) == 1 else None
    if form.is_Mul or form.is_Pow:
        parts = [(evident_sign(base), power) for base, power in powers(form)]
        return int(sp.Mul(*(side**power for side, power in parts))) if all(s for s, _ in parts) else None
    return 1 if form.is_Symbol and form.is_positive else None


def logarithm(form: Expr, sign_of: Callable[[Expr], int | None] = evident_sign) -> Expr:
    """Of a positive form. Only factors of proved sign are split off, so what is left is positive too."""
    total, rest = S.Zero, S.One
    for base, power in powers(form):
        if isinstance(base, LambertW):  # W·exp(W) = z
            return logarithm(reduced(form * (base.args[0] / base) ** power), sign_of) - power * base
        side = evident_sign(base) or sign_of(base)
        rest *= (side or base) ** power
        total += power * _log_of_factor(side * base) if side else 0
    require(rest != 0)
    return total if rest.is_Rational else total + sp.log(rest, evaluate=False)


def _log_of_factor(base: Expr) -> Expr:
    if base.is_Rational:
        return sp.Add(*(n * sp.log(prime) for prime, n in sp.factorrat(base, limit=100).items()))
    inner, power = (base.args[0], S.Half) if isinstance(base, Root) else base.as_base_exp()
    if inner is sp.E:
        return power
    return sp.log(base, evaluate=False) if power == 1 else power * logarithm(inner)


def by_logarithm(form: Expr) -> tuple[dict[Expr, Expr], Expr]:
    """The multiple of each logarithm, and of each W, in which a form is linear; and the rest."""
    if not form.has(sp.log, LambertW):
        return {}, form
    rational, meanings = masked(form)
    logs = [mask for mask, meaning in meanings.items() if isinstance(meaning, sp.log | LambertW)]
    slopes = {mask: factor(rational.diff(mask)) for mask in logs}
    slopes = {mask: slope for mask, slope in slopes.items() if slope != 0 and not slope.has(*logs)}
    rest = factor(rational - sp.Add(*(mask * slope for mask, slope in slopes.items())))
    return {meanings[m]: slope.xreplace(meanings) for m, slope in slopes.items()}, rest.xreplace(meanings)


@lru_cache(maxsize=1 << 12)
def exponential(form: Expr) -> Expr:
    """With one factor for each term of the exponent."""
    multiples, rest = by_logarithm(form := reduced(form))
    product = S.One
    for unit, multiple in (*multiples.items(), (S.One, rest)):
        below = sp.Mul(*(base**power for base, power in powers(multiple) if power < 0))
        above, meanings = masked(sp.Mul(*(base**power for base, power in powers(multiple) if power > 0)))
        for term in sp.Add.make_args(sp.expand(above)):
            share = reduced(term.xreplace(meanings) * below)
            if share.is_Rational and isinstance(unit, sp.log):
                require(max(abs(share.p), share.q) <= MAX_POWER)
                base = unit.args[0]
                is_root = share.q == 2 and not base.is_Symbol
                product *= base ** (share.p // 2) * Root(base) if is_root else base**share
            elif share.is_Integer and isinstance(unit, LambertW):
                product *= (unit.args[0] / unit) ** share
            else:
                product *= sp.exp(share * unit)
    return product


def exponentiated(form: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each multiple c of a logarithm, with c·(exp(form/c) − 1). That has the form's sign unless c is 0."""
    multiples = (-c if c.could_extract_minus_sign() else c for c in by_logarithm(form)[0].values())
    for multiple in dict.fromkeys(multiples):
        with suppress(GivingUp):
            yield multiple, reduced(multiple * (exponential(form / multiple) - 1))
