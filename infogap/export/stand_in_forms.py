"""A series and an approximation as each rendering needs them: names, words, decimals and code."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import sympy as sp
from flint import arb
from sympy import Expr, Rational, Symbol

from infogap.core import worker
from infogap.core.balls.compiler import bound
from infogap.core.balls.precision import refined
from infogap.core.balls.real import BALLS
from infogap.core.language.atoms import Log1p
from infogap.core.language.printing import digits_of, sympy_text
from infogap.derive.notation import eps_c
from infogap.derive.paper.explicit import ROBUST, in_order
from infogap.derive.paper.series import Series, eps_l, theta_l
from infogap.derive.paper.setting import Setting
from infogap.errors import Undecided
from infogap.export.derivation import Derivation, Words, in_words
from infogap.export.stand_ins import APPROXIMATION, SERIES
from infogap.export.writer import Function
from infogap.numeric.approximation.formula import Approximation, Gap, Polynomial
from infogap.numeric.functions.limiting_series import checked_series

_LEADING = 2  # the order that is shown unasked
_LEADING_SECONDS = 8.0


@dataclass(frozen=True)
class SeriesForm:
    series: Series
    derivation: Derivation
    absence: str = ""  # why there is no closed form, if this is shown unasked in its place
    status = "truncated"

    @cached_property
    def names(self) -> dict[Symbol, Symbol]:
        """Apart from the user's symbols."""
        own = (theta_l, eps_l, *(symbol for symbol, _ in self.series.where))
        return {symbol: self.derivation.fresh(symbol.name.lstrip("_")) for symbol in own}

    @property
    def latex_names(self) -> dict[Symbol, str]:
        return {self.names[theta_l]: r"\theta_l", self.names[eps_l]: r"\varepsilon_l"}

    @property
    def terms(self) -> list[Expr]:
        return [self._renamed(term) for term in self.series.terms]

    @property
    def where(self) -> list[tuple[Symbol, Expr]]:
        """As it is read: each name before those that it uses."""
        rank = {letter: index for index, letter in enumerate("zCDAGquvUVEF")}
        ordered = sorted(self.series.where, key=lambda pair: rank[pair[0].name[1]])
        return [(self.names[symbol], self._renamed(meaning)) for symbol, meaning in ordered]

    @cached_property
    def expression(self) -> Expr:
        return self.series.written_out({symbol: self.names[symbol] for symbol in (theta_l, eps_l)})

    @property
    def sympy(self) -> str:
        return sympy_text(self.expression)

    @property
    def conditions(self) -> list[Words]:
        place, error = self.names[theta_l], self.names[eps_l]
        here, there = [f" (about {text})" for text in self.series.numbers] or ["", ""]
        found: list[Words] = [
            (place, f" is the limiting threshold{here} and ", error, f" its error{there}"),
            (eps_c, " is in the trade-off range, and close enough to ", error),
            ("both densities are positive and analytic at ", place, ", and p2/p1 has a positive slope there"),
        ]
        monotone, otherwise = self.derivation.trend.never_falls, "this is only a stationary branch"
        if monotone in (None, sp.false):
            found.append((f"it is the optimum; p2/p1 is not known to be monotone, so otherwise {otherwise}",))
        elif monotone != sp.true:
            found.append(("p2/p1 never falls (", monotone, f"); otherwise {otherwise}"))
        return found

    @property
    def valid_when(self) -> str:
        return in_words([*self.derivation.domain, *self.conditions])

    @property
    def note(self) -> str:
        if self.absence:
            return (
                f"{self.absence}, so these are the leading terms of a series, with no error bound; "
                "ask for a series of higher order, or for an approximation with a certified error"
            )
        return f"a series cut off after order {self.series.order}: it has no error bound, and may diverge"

    @property
    def function(self) -> Function:
        steps = tuple((self.names[symbol], self._renamed(meaning)) for symbol, meaning in self.series.where)
        value = sp.Add(*self.terms)
        used = value.free_symbols.union(*(meaning.free_symbols for _, meaning in steps))
        arguments = in_order(used - {symbol for symbol, _ in steps})
        return Function(
            SERIES, arguments, f"Valid when: {self.valid_when}. Status: {self.note}.", value, steps
        )

    def _renamed(self, formula: Expr) -> Expr:
        with sp.evaluate(False):
            return formula.xreplace(self.names)


def decimal(number: Rational) -> str:
    """All its digits, for a number that has finitely many."""
    places = number.q.bit_length()
    digits = digits_of(number.p * 10**places // number.q)
    short = digits.rstrip("0")
    value = Decimal(f"{short}e{len(digits) - len(short) - places}") if number else Decimal(0)
    return format(value, "e" if value.adjusted() < -6 else "f")


class Piece(NamedTuple):
    """A `Polynomial` in decimals. The last four are empty where it has none."""

    low: str
    high: str
    coefficients: list[str]
    scale: str = ""
    shift: str = ""
    top: str = ""  # less the floor
    floor: str = ""

    @classmethod
    def of(cls, part: Polynomial) -> "Piece":
        piece = cls(decimal(part.low), decimal(part.high), list(map(decimal, part.coefficients)))
        if part.variable is None:
            return piece
        top, floor = part.variable.top, part.variable.floor
        ends = (decimal(top), "") if floor is None else (decimal(top - floor), decimal(floor))
        return cls(*piece[:3], decimal(part.scale), decimal(part.shift), *ends)

    @property
    def variable(self) -> str:
        below = "eps_c" if self.floor == "0" else f"(eps_c - {self.floor})"
        square = f"log({self.top}/{below})" if self.floor else f"{self.top} - eps_c"
        return f"{self.scale}*sqrt({square}) - {self.shift}" if self.scale else ""

    def polynomial(self, t: str) -> str:
        powers = ["", f"*{t}", *(f"*{t}**{k}" for k in range(2, len(self.coefficients)))]
        terms = [text + power for text, power in zip(self.coefficients, powers, strict=False) if text != "0"]
        return " + ".join(terms).replace("+ -", "- ") or "0"


@dataclass(frozen=True)
class ApproximationForm:
    approximation: Approximation
    status = "certified"

    @property
    def pieces(self) -> list[Piece]:
        return list(map(Piece.of, self._polynomials))

    @property
    def gaps(self) -> list[dict[str, str]]:
        found = (part for part in self.approximation.parts if isinstance(part, Gap))
        return [{"low": decimal(gap.low), "high": decimal(gap.high), "reason": gap.reason} for gap in found]

    @property
    def error_bound(self) -> str:
        return decimal(self.approximation.error_bound)

    @property
    def expression(self) -> Expr:
        return self.approximation.expression

    @property
    def sympy(self) -> str:
        """In powers, because sympy takes minutes to read a nested polynomial."""
        cases = [f"(nan, eps_c < {decimal(self.approximation.parts[0].low)})"]
        for part in self.approximation.parts:
            piece = None if isinstance(part, Gap) else Piece.of(part)
            value = "nan" if piece is None else piece.polynomial(f"({piece.variable})")
            cases.append(f"({value}, eps_c < {decimal(part.high)})")
        return f"Piecewise({', '.join(cases)}, (nan, True))"

    @property
    def conditions(self) -> list[Words]:
        found: list[Words] = [(eps_c, " is at least the Bayes error and below the limiting error")]
        for gap in self.gaps:
            found.append((eps_c, f" is not in [{gap['low']}, {gap['high']}), where {gap['reason']}"))
        return found

    @property
    def valid_when(self) -> str:
        return in_words(self.conditions)

    @property
    def note(self) -> str:
        extent = "wherever it is valid" if self.gaps else "over the whole trade-off range"
        return f"within {self.error_bound} of the global optimum {extent}; certified in ball arithmetic"

    @property
    def function(self) -> Function:
        """From the greatest demands down, each step overrides the last; so nothing is deeply nested."""
        steps: list[tuple[Symbol, Expr]] = []
        value: Expr = sp.nan
        for index, part in reversed(list(enumerate(self.approximation.parts, 1))):
            t, name = sp.symbols(f"t{index} piece{index}", real=True)
            own = sp.nan
            if isinstance(part, Polynomial):
                steps += [(t, part.scale * _in_floats(part) - part.shift)] if part.variable else []
                own = _horner(part.coefficients, t)
            steps.append((name, sp.Piecewise((own, eps_c < part.high), (value, True), evaluate=False)))
            value = name
        value = sp.Piecewise(
            (value, eps_c >= self.approximation.parts[0].low), (sp.nan, True), evaluate=False
        )
        about = (
            f"Valid when: {self.valid_when}. NaN elsewhere. Status: {self.note}, rounding in floats apart."
        )
        return Function(APPROXIMATION, (eps_c,), about, value, tuple(steps), tuple(self._references()))

    @property
    def _polynomials(self) -> list[Polynomial]:
        return [part for part in self.approximation.parts if isinstance(part, Polynomial)]

    def _references(self) -> Iterator[tuple[tuple[float, ...], float]]:
        for part in self._polynomials:
            demand = float((part.low + part.high) / 2)
            if float(part.low) < demand < float(part.high):
                value = float(refined(partial(_value, part, demand), 60))
                if abs(value) > 1e-4 * max(map(abs, part.coefficients)):
                    yield (demand,), value


def _value(part: Polynomial, demand: float) -> arb:
    return bound(part.expression, (eps_c,), BALLS)(arb(demand))[0]


def _horner(coefficients: tuple[Rational, ...], t: Symbol) -> Expr:
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = sp.Add(coefficient, sp.Mul(total, t) if total.is_Atom else sp.Mul(t, total, evaluate=False))
    return total


def _in_floats(part: Polynomial) -> Expr:
    """s, with each constant as the sum of two floats: an error δ in the limiting error would cost √δ."""

    def beyond(end: Rational, sign: int) -> Expr:
        nearest = Rational(float(end))
        return sp.Add(sign * (eps_c - nearest), sign * (nearest - end), evaluate=False)

    assert part.variable is not None
    square = beyond(part.variable.top, -1)
    if part.variable.floor is not None:
        above = beyond(part.variable.floor, 1) if part.variable.floor else eps_c
        square = Log1p(sp.Mul(square, sp.Pow(above, -1, evaluate=False), evaluate=False))
    return sp.Pow(square, sp.S.Half, evaluate=False)


StandIn = SeriesForm | ApproximationForm


def found_stand_ins(derivation: Derivation) -> dict[str, StandIn]:
    """Of those that were asked for."""
    asked, found = derivation.stand_ins, dict[str, StandIn]()
    if isinstance(asked.series, Series):
        found[SERIES] = SeriesForm(asked.series, derivation)
    if isinstance(asked.approximation, Approximation):
        found[APPROXIMATION] = ApproximationForm(asked.approximation)
    return found


def leading_terms(derivation: Derivation) -> SeriesForm | None:
    absence = derivation.thresholds[ROBUST][0].note.replace("none found", "no closed form was found")
    try:
        return SeriesForm(_leading_series(derivation.setting), derivation, absence)
    except Undecided:
        return None


@lru_cache(maxsize=64)
def _leading_series(setting: Setting) -> Series:
    return worker.call(checked_series, setting, _LEADING, seconds=_LEADING_SECONDS)


def all_symbols(derivation: Derivation) -> tuple[Symbol, ...]:
    """With the two that a series adds."""
    form = found_stand_ins(derivation).get(SERIES)
    own = (form.names[theta_l], form.names[eps_l]) if isinstance(form, SeriesForm) else ()
    return *derivation.symbols, *own
