"""Atoms by number: the tails and masses of a count family or of a list of points, in balls and exactly."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, cast

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.constants import ball, narrow_ball
from infogap.core.balls.enclosing import extra, within
from infogap.core.balls.exact import exactly_at
from infogap.core.balls.opaque import Opaque
from infogap.core.balls.real import BALLS
from infogap.core.balls.signs import compare
from infogap.core.language.atoms import Atom, unfold
from infogap.core.language.expressions import MAX_BITS
from infogap.core.language.printing import shown, written
from infogap.derive.laws.family import Shape
from infogap.derive.laws.lattice import Count
from infogap.derive.laws.law import Member
from infogap.derive.laws.points import Points
from infogap.derive.notation import x
from infogap.errors import InputError, Undecided
from infogap.numeric.laws.ball_law import BallLaw

Index = Any  # a whole number, or sympy's oo or −oo

MAX_SUMMED = 500_000  # masses in one tail that has no formula
_MAX_TABLED = 20_000  # a support up to this size is summed once for all its tails
_FEW_SUMS = 8  # after this many long sums, so is any that can be
_MAX_EXACT = 5_000  # masses in an exact sum
_SMALL = 900  # up to here, sympy may write out a gamma function
_GUARD_BITS = 32
_FRACTIONS = {"number": fmpq, "integer_power": pow}


class AtomSequence(ABC):
    """Atoms of positive mass, numbered upwards from `first` to `last`."""

    first: Index
    last: Index
    ratio: Expr | None = None  # mass(x + 1)/mass(x), if that is a formula

    @abstractmethod
    def value(self, k: Index) -> Expr: ...

    @abstractmethod
    def index(self, point: Expr) -> int:
        """Of the greatest atom at or below a finite point; outside the support, any number on that side."""

    @abstractmethod
    def mass(self, k: int) -> arb: ...

    @abstractmethod
    def exact_mass(self, k: int) -> Expr: ...

    @abstractmethod
    def _tails(self, k: int) -> tuple[arb, arb]: ...

    @abstractmethod
    def _exact_cdf(self, k: int) -> Expr: ...

    def tails(self, k: Index) -> tuple[arb, arb]:
        """The mass up to and including atom k, and that beyond it."""
        if k < self.first or k is -sp.oo:
            return arb(0), arb(1)
        return (arb(1), arb(0)) if k >= self.last else self._tails(k)

    def exact_cdf(self, k: Index) -> Expr:
        """A constant for ties: a rational where that is cheap. Its ball may cancel."""
        return (
            sp.S.Zero if k < self.first or k is -sp.oo else sp.S.One if k >= self.last else self._exact_cdf(k)
        )

    def bound_ratio(self) -> Callable[[arb], tuple[arb, ...]]:
        """`ratio` at the working precision."""
        return compile_formulas((self.ratio,), (x,)).bind(BALLS)

    def between(self, first: Index, last: Index) -> arb:
        """The mass of these two atoms and all between them."""
        if first > last or first is sp.oo or last is -sp.oo:
            return arb(0)
        if first == last:
            return self.mass(first)
        if first <= self.first or last >= self.last:
            return self.tails(last)[0] if first <= self.first else self.tails(first - 1)[1]
        return BALLS["Between"](*self.tails(first - 1), *self.tails(last))

    def exact_between(self, first: Index, last: Index) -> Expr:
        """The same as a constant whose ball does not cancel."""
        return self.exact_cdf(last) - self.exact_cdf(first - 1)


class PointSequence(AtomSequence):
    def __init__(self, law: Points) -> None:
        self.law, self.first, self.last = law, 0, len(law) - 1

    def value(self, k: Index) -> Expr:
        return self.law.value(k)

    def index(self, point: Expr) -> int:
        return self.law.index(point)

    def mass(self, k: int) -> arb:
        return self.between(k, k)

    def exact_mass(self, k: int) -> Expr:
        return self.law.share(k, k)

    def between(self, first: Index, last: Index) -> arb:
        below = self.law.below
        return arb(int(below[last + 1]) - int(below[first])) / int(below[-1]) if first <= last else arb(0)

    def _tails(self, k: int) -> tuple[arb, arb]:
        return self.between(0, k), self.between(k + 1, self.last)

    def _exact_cdf(self, k: int) -> Expr:
        return self.law.share(0, k)


class CountSequence(AtomSequence):
    """Atom k is the number k."""

    def __init__(self, law: Count) -> None:
        self.law, self.shape = law, law.shape
        self.first, self.last = (end if end.is_infinite else int(end) for end in law.support)
        self.ratio = None if law.shape.ratio is None else law.filled(law.shape.ratio)
        self._sums = 0
        # The formulas as those of a law on the whole line, which gives them every backend.
        line = Shape((-sp.oo, sp.oo), law.shape.pieces)
        self.formulas = BallLaw(Member(law.name, line, law.symbols, law.arguments))
        self._piece = self.formulas.segments.piece(0)
        self._kept = lru_cache(maxsize=4096)(self._tails_at_precision)
        self._table = lru_cache(maxsize=4)(self._all_tails)

    def value(self, k: Index) -> Expr:
        return sp.S(k)

    def index(self, point: Expr) -> int:
        return floor(point)

    def outward_ratios(self, way: int) -> tuple[Expr, ...]:
        """mass(way·(x + 1))/mass(way·x) lies between these for x ≥ 0; none if nothing is known."""
        if self.ratio is not None:
            return (self.ratio,) if way > 0 else ()
        return tuple(map(self.law.filled, self.shape.ratio_bounds[way > 0]))

    def mass(self, k: int) -> arb:
        with extra(self._guard(k)):
            return self.formulas.evaluate((self._piece.pdf,), arb(k))[0]

    def _guard(self, k: int) -> int:
        """k + 1 must not round, and a power loses as many bits as its exponent has."""
        return _GUARD_BITS * (1 + min(k.bit_length(), MAX_BITS) // _GUARD_BITS)

    def _tails(self, k: int) -> tuple[arb, arb]:
        return self._kept(k, ctx.prec)

    def _tails_at_precision(self, k: int, bits: int) -> tuple[arb, arb]:
        if not self.shape.is_summed:
            with extra(self._guard(k)):
                return self.formulas.tails(0, arb(k))
        self._sums += not self.shape.is_log_concave
        if self.last - self.first <= (_MAX_TABLED if self._sums <= _FEW_SUMS else MAX_SUMMED):
            return self._table(bits)[k - self.first]
        with extra(_GUARD_BITS):
            return self._summed_tails(k)

    def _all_tails(self, bits: int) -> list[tuple[arb, arb]]:
        with extra(_GUARD_BITS):
            ratio, steps = self.bound_ratio(), range(self.first, self.last)
            masses = [
                *accumulate((ratio(arb(k))[0] for k in steps), arb.__mul__, initial=self.mass(self.first))
            ]
            return [*zip(accumulate(masses[:-1]), [*accumulate(masses[:0:-1])][::-1], strict=True)]

    def _summed_tails(self, k: int) -> tuple[arb, arb]:
        """One tail is summed. The other is what is left, unless that cancels and it can be summed too."""
        if self.shape.is_log_concave:
            is_upper = self.bound_ratio()(arb(k))[0].mid() < 1
        elif self.shape.ceiling is not None:
            is_upper = k * (1 - ball(self.law.filled(self.shape.ceiling))).mid() > ctx.prec / 8
        else:
            is_upper = self.last - k < k - self.first
        tail = self._sum(k + 1, 1) if is_upper else self._sum(k, -1)
        rest = 1 - tail
        if rest.rel_accuracy_bits() < ctx.prec // 2 and self.last - self.first <= MAX_SUMMED:
            rest = self._sum(k, -1) if is_upper else self._sum(k + 1, 1)
        return (rest, tail) if is_upper else (tail, rest)

    def _sum(self, start: int, step: int) -> arb:
        """The masses from one atom outwards, until a geometric series bounds what is left."""
        shape, ratio, small = self.shape, self.bound_ratio(), arb(2) ** -ctx.prec
        ceiling = ball(self.law.filled(shape.ceiling)) if shape.ceiling is not None and step > 0 else None
        remaining = self.last - start if step > 0 else start - self.first
        budget = int(MAX_SUMMED / (1 + (ctx.prec / 2500) ** 1.6))
        may_stop = shape.is_log_concave or (ceiling is not None and budget * (1 - ceiling) > ctx.prec / 2)
        total = term = self.mass(start)
        for k in range(start, start + step * budget, step) if may_stop or remaining < budget else ():
            if k == start + step * remaining:
                return total
            factor = ratio(arb(k))[0] if step > 0 else 1 / ratio(arb(k - 1))[0]
            term *= factor
            if may_stop and term < small * total and (bound := factor if ceiling is None else ceiling) < 1:
                return total + within(term / (1 - bound))
            total += term
        raise Undecided(
            f"a tail of {self.law} at {shown(sp.S(start - (step > 0)))} is a sum of more than "
            f"{budget:,} masses, which is past the limit"
        )

    def exact_mass(self, k: int) -> Expr:
        if self._is_plain:
            return exactly_at(self.shape.pieces[0].pdf, self._at(k))
        return self._by_ratios(k)[0] or self._opaque(k, k)

    def _exact_cdf(self, k: int) -> Expr:
        cdf = self.shape.pieces[0].cdf
        has_formula = not (self.shape.is_summed or cdf.has(sp.beta, sp.zeta))  # sympy would write these out
        # Mirrored tails of a long finite support only cancel if both are formulas.
        keeps_formula = self._is_plain or (has_formula and self.last is not sp.oo and not self._is_short)
        if not keeps_formula and (total := self._by_ratios(k)[1]) is not None:
            return total
        return exactly_at(cdf, self._at(k)) if has_formula else self._opaque(self.first, k)

    @cached_property
    def _is_short(self) -> bool:
        """Whether every mass is had as a fraction."""
        size = self.last - self.first
        return bool(size < _MAX_EXACT and self._extend(size))

    def exact_between(self, first: Index, last: Index) -> Expr:
        total = super().exact_between(first, last)
        return total if total.is_Rational else self._opaque(first, last)

    def _at(self, k: int) -> dict[Any, Expr]:
        return {**dict(zip(self.law.symbols, self.law.arguments, strict=True)), x: sp.S(k)}

    @cached_property
    def _is_plain(self) -> bool:
        """Whether the formulas hold no special function."""
        cdf = unfold(self.shape.pieces[0].cdf, only_elementary=True)
        return not self.shape.is_summed and not cdf.has(Atom, sp.beta, sp.zeta)

    def _opaque(self, first: Index, last: Index) -> Expr:
        def mass(*ends: Expr) -> arb:
            return self.between(*(end if end.is_infinite else int(end) for end in ends))

        mass.__name__ = f"mass of {self.law.name}({', '.join(map(written, self.law.arguments))})"
        return Opaque(cast(type, mass), sp.S(first), sp.S(last))

    def _by_ratios(self, k: int) -> tuple[Expr | None, Expr | None]:
        """The mass at k and the cdf there, as fractions times the first mass, if those are short enough."""
        terms, sums = self._fractions
        if not 0 <= (index := k - self.first) < _MAX_EXACT or not self._extend(index):
            return None, None
        mass, cdf = (sp.Rational(int(each[index].p), int(each[index].q)) for each in (terms, sums))
        return mass * self._first_mass, cdf * self._first_mass

    @cached_property
    def _fractions(self) -> tuple[list[fmpq], list[fmpq]]:
        return [fmpq(1)], [fmpq(1)]

    def _extend(self, index: int) -> bool:
        terms, sums = self._fractions
        if self.ratio is None:
            return False
        try:
            ratio = compile_formulas((self.ratio,), (x,)).bind(_FRACTIONS)
        except Unsupported:
            return False
        while len(terms) <= index and sums[-1].height_bits() < MAX_BITS // 4:
            term = terms[-1] * ratio(fmpq(self.first + len(terms) - 1))[0]
            terms.append(term)
            sums.append(sums[-1] + term)
        return len(terms) > index

    @cached_property
    def _first_mass(self) -> Expr:
        mass = self.shape.pieces[0].pdf
        if self._is_short:
            total = self._fractions[1][-1]
            return sp.Rational(int(total.q), int(total.p))
        if mass.has(sp.polygamma) or not all(
            abs(narrow_ball(each, 2)) < _SMALL / 3 for each in self.law.arguments
        ):
            return self._opaque(self.first, self.first)
        gammas = unfold(mass).replace(sp.beta, lambda p, q: sp.gamma(p) * sp.gamma(q) / sp.gamma(p + q))
        return sp.expand_func(exactly_at(gammas, self._at(self.first)))


def floor(constant: Expr) -> int:
    if constant.is_Rational:
        return constant.p // constant.q
    mantissa, exponent = narrow_ball(constant, 8).abs_upper().man_exp()
    if (bits := max(0, mantissa.bit_length() + exponent)) > MAX_BITS:
        raise InputError(f"{shown(constant)} is too large to round to a whole number")
    enclosure = narrow_ball(constant, int(bits) + 16)
    with extra(int(bits) + 16):
        nearest = 0 if abs(enclosure) < 0.25 else int((enclosure.mid() + 0.5).mid().floor().unique_fmpz())
    if compare(constant, sp.S(nearest)) < 0:
        nearest -= 1
    if not compare(sp.S(nearest), constant) <= 0 < compare(sp.S(nearest + 1), constant):
        raise Undecided(f"cannot round {shown(constant)} to a whole number")
    return nearest
