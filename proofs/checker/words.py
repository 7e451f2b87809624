"""What the paper's words mean in a user's claim: for any densities, or for those of one pair of classes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from infogap.core.balls.exact import Values, exactly_at, holds
from infogap.core.language.atoms import unfold
from infogap.core.language.logic import (
    Both,
    If,
    cases,
    declared,
    equal,
    names,
    plain,
    replaced,
    rising,
    substitute,
)
from infogap.core.language.printing import plain_text
from infogap.core.prover.domains import needs, wherever_defined
from infogap.core.reading import vet
from infogap.derive import notation
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.derive.paper import formulas
from infogap.errors import InputError, Undecided
from infogap.numeric.laws.validity import doubts_about
from infogap.proofs.checker.realising import density_through

ARITIES = {"p1": 1, "p2": 1, "error1": 1, "error2": 1, "error": 2, "robustness": 2}

P, lambda1, lambda2 = map(plain, (notation.P, notation.lambda1, notation.lambda2))
WEIGHTS = lambda1, lambda2


class Words(ABC):
    symbols: Sequence[Symbol] = ()  # the parameters of the classes

    @abstractmethod
    def basic(self, name: str, point: Expr) -> Expr:
        """p1, p2, error1 or error2 at a point."""

    def error(self, point: Expr, prior: Expr) -> Expr:
        return self._at(formulas.error(notation.P1), point, {notation.P1: prior})

    def robustness(self, demand: Expr, point: Expr) -> tuple[Expr, Boolean]:
        """Eq. 3's supremum wherever it is finite, and the condition under which it is not."""
        pairs = self._at(formulas.robustness(), point, {notation.eps_c: demand, notation.w: P}).args
        (is_infinite,) = (test for value, test in pairs if value == sp.oo)
        return cases(*(pair.args for pair in pairs if pair.expr != sp.oo)), is_infinite

    def _at(self, formula: Expr, point: Expr, meanings: dict[Symbol, Expr]) -> Expr:
        errors = {notation.a: self.basic("error1", point), notation.b: self.basic("error2", point)}
        return substitute(formula, {notation.P: P, **errors, **meanings})

    @property
    def standing(self) -> list[Boolean]:
        """What holds whatever the claim is."""
        return [rising(0, P, 1), rising(0, lambda1), rising(0, lambda2)]

    def closed(self, statements: Sequence[Boolean]) -> tuple[list[Boolean], dict[str, Boolean]]:
        """The statements in real numbers alone, and the hypotheses that the words bring with them."""
        used = names(Both(*statements))
        given = {"prior": rising(0, P, 1)} if P in used else {}
        weights = [rising(0, weight) for weight in (lambda1, lambda2) if weight in used]
        return list(statements), given | ({"weights": Both(*weights)} if weights else {})

    def refuse_renamed(self, name: str) -> None:
        """A parameter whose name was taken has an underscore, and the bare name would be another variable."""
        if any(symbol.name == f"{name}_" for symbol in self.symbols):
            raise InputError(f"the name {name} was taken, so that parameter is called {name}_ here")

    @abstractmethod
    def classes(self, point: Values) -> tuple[str, ...]:
        """The two classes of a counterexample, as text that `solve` reads."""


class Unknown(sp.Function):
    """A density or an error, of which nothing is known but what holds for all."""

    is_real = True


class p1(Unknown):
    pass


class p2(Unknown):
    pass


class error1(Unknown):
    def fdiff(self, argindex: int = 1) -> Expr:
        return -lambda1 * p1(*self.args)


class error2(Unknown):
    def fdiff(self, argindex: int = 1) -> Expr:
        return lambda2 * p2(*self.args)


_UNKNOWNS = {kind.__name__: kind for kind in (p1, p2, error1, error2)}


def refuse_to_vary(symbol: Symbol, formula: Expr) -> None:
    """An unknown error has its weight inside it, where neither a derivative nor an integral would see it."""
    for error, weight in zip((error1, error2), WEIGHTS, strict=True):
        if symbol == weight and formula.has(error):
            raise Undecided(f"to vary {weight} inside {error.__name__}, give a pair of classes")


class AnyDensities(Words):
    """Continuous, and positive on the whole line.

    Each value that a claim mentions becomes a number, bound by order and range alone. Nothing is lost:
    any such numbers are those of two densities, which `classes` builds.
    """

    def __init__(self) -> None:
        self._values: dict[Symbol, Expr] = {}  # what each new number stands for, in the others

    def basic(self, name: str, point: Expr) -> Expr:
        return _UNKNOWNS[name](point)

    def closed(self, statements: Sequence[Boolean]) -> tuple[list[Boolean], dict[str, Boolean]]:
        numbers: dict[Expr, Symbol] = {}
        for call in sorted(
            Both(*statements).atoms(Unknown), key=lambda each: (each.count(Unknown), str(each))
        ):
            numbers[call] = Symbol(plain_text(call), real=True)
            self._values[numbers[call]] = call.func(replaced(call.args[0], numbers))
        ranges = [_range(number, call) for number, call in self._values.items()]
        orders = [test for pair in combinations(self._values.items(), 2) for test in _order(*pair)]
        given = super().closed([*statements, *ranges])[1] | (
            {"densities": Both(*ranges, *orders)} if ranges else {}
        )
        return [replaced(each, numbers) for each in statements], given

    def classes(self, point: Values) -> tuple[str, ...]:
        known: dict[type, dict[Expr, Expr]] = {kind: {} for kind in _UNKNOWNS.values()}
        for number, call in self._values.items():
            if holds(Both(*(need.condition for need in needs(call.args[0]))), point):
                known[call.func][exactly_at(call.args[0], point)] = point[number]
        below = (
            {place: 1 - error / point[lambda1] for place, error in known[error1].items()},
            {place: error / point[lambda2] for place, error in known[error2].items()},
        )
        return density_through(known[p1], below[0]), density_through(known[p2], below[1])


def _range(number: Symbol, call: Expr) -> Boolean:
    return rising(0, number, *{error1: [lambda1], error2: [lambda2]}.get(call.func, []))


def _order(first: tuple[Symbol, Expr], second: tuple[Symbol, Expr]) -> list[Boolean]:
    (y, call), (z, other) = first, second
    if call.func != other.func:
        return []
    (s,), (t,), trend = call.args, other.args, {error1: -1, error2: 1}.get(call.func)
    strict = (
        [If(rising(s, t), rising(*(y, z)[::trend])), If(rising(t, s), rising(*(z, y)[::trend]))]
        if trend
        else []
    )
    return [wherever_defined(sp.Tuple(s, t), test) for test in (If(equal(s, t), equal(y, z)), *strict)]


def integral_of_densities(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> Expr:
    """For a sum of multiples of p1 and p2."""

    def mass_below(density: type, end: Expr) -> Expr:
        if end.is_infinite:
            return sp.S(int(end == sp.oo))
        return 1 - error1(end) / lambda1 if density is p1 else error2(end) / lambda2

    shares = {density: sp.expand(integrand).coeff(density(variable)) for density in (p1, p2)}
    rest = sp.expand(integrand - sum(share * density(variable) for density, share in shares.items()))
    if rest != 0 or sp.Tuple(*shares.values()).has(variable):
        raise Undecided("of unknown densities, only a sum of their multiples can be integrated; give a pair")
    return sum(share * (mass_below(each, high) - mass_below(each, low)) for each, share in shares.items())


class Pair(Words):
    def __init__(self, *laws: Law) -> None:
        self._laws = laws
        if doubts := set().union(*map(doubts_about, laws)):
            raise Undecided(min(doubts))
        self.symbols = list(sp.ordered(laws[0].free_symbols | laws[1].free_symbols))
        open_ones = [test for law in laws for test in law.conditions if test.free_symbols - {x}]
        # One about all x, or about a mass, is left out. Then a proof stands, and a counterexample may not.
        kept = [plain(test) for test in open_ones if not test.has(x, sp.oo, sp.Integral)]
        self.conditions = [*(test for symbol in self.symbols for test in declared(symbol)), *kept]
        self._is_exact = len(kept) == len(open_ones)

    def basic(self, name: str, point: Expr) -> Expr:
        first, second = (law.at(x) for law in self._laws)
        found = {
            "p1": first.pdf,
            "p2": second.pdf,
            "error1": lambda1 * first.sf,
            "error2": lambda2 * second.cdf,
        }
        return vet(substitute(plain(unfold(found[name], only_elementary=True)), {x: point}))

    @property
    def standing(self) -> list[Boolean]:
        return [*super().standing, *self.conditions]

    def closed(self, statements: Sequence[Boolean]) -> tuple[list[Boolean], dict[str, Boolean]]:
        own = {"classes": Both(*self.conditions)} if self.conditions else {}
        return list(statements), super().closed(statements)[1] | own

    def classes(self, point: Values) -> tuple[str, ...]:
        if not self._is_exact:
            raise Undecided("it fails for some parameters, which may not give a density; give them values")
        return tuple(map(str, self._laws))
