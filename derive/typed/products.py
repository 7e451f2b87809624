"""An integrand as a product of powers and one exponential, in which form it is matched to a standard one."""

from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from sympy import Expr, S

from infogap.derive.typed.substitution import Substitution, linear


@dataclass(frozen=True)
class Product:
    """constant·Π base^power·exp(exponent)."""

    change: Substitution
    constant: Expr
    powers: dict[Expr, Expr]
    exponent: Expr

    @cached_property
    def formula(self) -> Expr:
        """Without the constant, and with one exponential for each term of the exponent."""
        exponentials = map(sp.exp, sp.Add.make_args(self.exponent))
        return sp.Mul(*(base**power for base, power in self.powers.items()), *exponentials)

    @cached_property
    def monomials(self) -> dict[Expr, Expr] | None:
        """{k: c}, if the exponent is the sum of c·t^k."""
        t, found = self.change.variable, {S.Zero: S.Zero}
        if any(
            power.exp.is_Integer and power.exp > 2 and power.base.is_Add
            for power in self.exponent.atoms(sp.Pow)
        ):
            return None
        for term in sp.Add.make_args(sp.expand(self.exponent, power_exp=False, log=False)):
            factor, part = term.as_independent(t, as_Add=False)
            base, power = sp.powsimp(part).as_base_exp() if part.has(t) else (t, S.Zero)
            if base != t or power.has(t):
                return None
            found[power] = found.get(power, 0) + factor
        return found


def as_product(formula: Expr, change: Substitution) -> Product:
    t, constants, exponents = change.variable, [], []
    powers: dict[Expr, Expr] = {}

    def include(base: Expr, power: Expr) -> None:
        """Take base^power apart into constants, exponentials and bases."""
        if base.is_Add and base.has(t) and not power.has(t):
            base = sp.factor_terms(
                sp.together(base) if base.is_rational_function(t) else base, fraction=False
            )
        if not base.has(t) and not power.has(t):
            constants.append(base**power)
        elif not base.has(t):
            exponents.append(power * sp.log(base))
        elif power.has(t):
            merge(base, power)
        elif isinstance(base, sp.exp):
            exponents.append(base.args[0] * power)
        elif base.is_Mul or (base.is_Pow and not base.exp.has(t)):
            for factor in sp.Mul.make_args(base):
                inner, times = _base_and_power(factor)
                side = 1
                if not power.is_integer and times.is_integer:  # the product is positive; a factor may not be
                    side = (change.seen(inner) or 1) if inner.has(t) else change.interval.facts.settle(inner)
                is_whole = inner.has(t) and (inner.is_Add or side < 0)  # −log t is not to be split again
                (merge if is_whole else include)(side * inner, times * power)
        else:
            merge(base, power)

    def merge(base: Expr, power: Expr) -> None:
        """Add to the power of this base, or of its negative if either power is whole."""
        if power.has(t):
            powers[base**power] = S.One
            return
        if sum(term.has(t) for term in sp.Add.make_args(base)) > 1 and (line := linear(base, t)):
            base = sp.expand(line[0]) + sp.expand(line[1]) * t
        if -base in powers and (power.is_integer or powers[-base].is_integer):
            whole, kept = (base, -base) if power.is_integer else (-base, base)
            constants.append((-1) ** (power if whole == base else powers[whole]))
            base, power = kept, power + powers.pop(-base)
        powers[base] = sp.expand(powers.get(base, 0) + power)

    for factor in sp.Mul.make_args(formula):
        include(*_base_and_power(factor))
    shift, exponent = sp.Add(*exponents).as_independent(t, as_Add=True)
    return Product(
        change, sp.Mul(*constants, sp.exp(shift)), {b: p for b, p in powers.items() if p != 0}, exponent
    )


def _base_and_power(factor: Expr) -> tuple[Expr, Expr]:
    """An exponential stays whole."""
    return (factor, S.One) if isinstance(factor, sp.exp) else factor.as_base_exp()
