"""A law's density, tails and log tails on float64 arrays.

Constants come from balls. A point at which a sum cancels, or a factor leaves the range of float64, is
tried again in logarithms, and then in balls.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy import Basic, Expr, Symbol

from infogap.core.balls.compiler import Backend, Program, compile_formulas
from infogap.core.balls.constants import nearest_float
from infogap.core.balls.precision import rising, working
from infogap.core.language.logarithms import log_of
from infogap.core.language.printing import abridged
from infogap.derive.laws.family import Piece
from infogap.derive.notation import x
from infogap.errors import Undecided
from infogap.numeric.arrays.float64 import CLAMPED, FLOAT64, GUARDED, WATCHED, Array, Clamping, as_float
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.laws.ball_law import BallLaw

_OTHER_TAIL = {"logcdf": "sf", "logsf": "cdf"}
_BITS = 96
_LOG_OF_ZERO = -750  # the exponential of anything less rounds to 0


class FloatLaw:
    def __init__(self, balls: BallLaw) -> None:
        self.balls = balls
        self._bound: dict[tuple[Expr, int], Callable[..., tuple[Array, ...]]] = {}
        self.atoms = None
        if balls.atoms:
            from infogap.numeric.arrays.float_atoms import FloatAtoms  # which is made of laws without atoms

            self.atoms = FloatAtoms(balls, balls.atoms)
        else:
            self.segments = balls.segments
            self.edges = np.array([nearest_float(edge) for edge in self.segments.edges])

    def raw(self, formula: Expr, points: Array, *, guarded: bool = True) -> Array:
        """One of this law's formulas at points inside its segment; nan where float64 is not to be trusted."""
        with np.errstate(all="ignore"):
            return self._run(formula, points, GUARDED if guarded else FLOAT64)

    def evaluate(self, quantity: str, points: Array) -> Array:
        """A quantity at a flat array of points anywhere; balls stand in where float64 fails."""
        if self.atoms:
            return self.atoms.evaluate(quantity, points)
        result = np.full(points.shape, np.nan)
        with np.errstate(all="ignore"):
            for segment, chosen in self._by_segment(points):
                result[chosen] = self._in_segment(quantity, segment, points[chosen])
        failed = np.isnan(result) & ~np.isnan(points)
        if failed.any():
            hard, where = np.unique(points[failed], return_inverse=True)
            result[failed] = self._in_balls(quantity, hard.tolist())[where]
        return result

    def in_floats(self, quantity: str, segment: int, points: Array) -> Array:
        """A quantity at points inside a segment; nan where it would need balls."""
        with np.errstate(all="ignore"):
            return self._in_segment(quantity, segment, points)

    def _by_segment(self, points: Array) -> Iterator[tuple[int, Any]]:
        """Each segment that has points inside it, with their index."""
        least, most = points.min(initial=np.inf), points.max(initial=-np.inf)
        above = np.searchsorted(self.edges, most)
        if least <= most and above == np.searchsorted(self.edges, least, "right"):
            yield int(above) - 1, slice(None)
            return
        segment_of = np.searchsorted(self.edges, points) - 1
        interior = np.isfinite(points) & ~np.isin(points, self.edges)
        for segment in np.flatnonzero(np.bincount(segment_of[interior])):
            yield int(segment), interior & (segment_of == segment)

    def _run(self, formula: Expr, points: Array, backend: Backend) -> Array:
        key = (formula, id(backend))
        if key not in self._bound:
            program, constants = _prepared(formula, backend is not FLOAT64)
            self._bound[key] = program.bind(backend, *self._floats(constants))
        return np.broadcast_to(self._bound[key](points)[0], points.shape)

    def _floats(self, constants: tuple[Expr, ...]) -> list[np.float64]:
        """nan for those that float64 cannot hold in full."""
        if not constants:
            return []
        for bits in (_BITS, 4 * _BITS, 16 * _BITS):
            with working(bits):
                balls = self.balls.evaluate(constants, arb(0))
                values = [as_float(enclosure) for enclosure in balls]
            if None not in values:
                break
        return [
            np.float64(
                value if value is not None and (1e-307 < abs(value) < np.inf or b.contains(0)) else np.nan
            )
            for value, b in zip(values, balls, strict=True)
        ]

    def _checked(self, formula: Expr, points: Array) -> Array:
        """As `raw`, and also nan where a factor that left the range of float64 mattered."""
        try:
            with np.errstate(under="raise", over="raise"):
                return self._run(formula, points, WATCHED)
        except FloatingPointError:
            value = self._run(formula, points, GUARDED)
            moved = np.abs(self._run(formula, points.view(Clamping), CLAMPED) - value)
            return np.where(moved <= 2.0**-52 * np.abs(value), value, np.nan)

    def _in_segment(self, quantity: str, segment: int, points: Array) -> Array:
        piece = self.segments.piece(segment)
        if quantity == "hazard":
            return self._hazard(piece, points)
        formula = getattr(piece, quantity.removeprefix("log"))
        value = self._checked(formula, points)
        is_log = quantity.startswith("log")
        result = np.log(value) if is_log else value.copy() if quantity == "pdf" else np.minimum(value, 1)
        lost = ~((value > TINY) & np.isfinite(value))
        if formula != 0 and lost.any():
            logs = self._run(log_of(formula), points[lost], FLOAT64)
            logs = np.where((logs < np.log(TINY)) & (logs > -np.inf), logs, np.nan)
            result[lost] = logs if is_log else np.where(logs < _LOG_OF_ZERO, 0.0, np.nan)
        if quantity in _OTHER_TAIL and (large := value > 0.5).any():
            result[large] = np.log1p(-self._in_segment(_OTHER_TAIL[quantity], segment, points[large]))
        return result

    def _hazard(self, piece: Piece, points: Array) -> Array:
        """sympy cancels what the density and the tail have in common, which may underflow."""
        if piece.sf == 0:
            return np.full(points.shape, np.nan)
        value = self._checked(piece.pdf / piece.sf, points)
        return np.where((piece.pdf == 0) | ((value > TINY) & np.isfinite(value)), value, np.nan)

    def _in_balls(self, quantity: str, points: list[float]) -> Array:
        """At increasing points. A tail that is 0 at one point is 0 beyond it, which spares the rest."""
        result = np.zeros(len(points))
        order = list(range(len(points)))[:: -1 if quantity in ("sf", "logcdf") else 1]
        if quantity in (*_OTHER_TAIL, *_OTHER_TAIL.values()) and len(order) > 16:
            order = order[bisect_left(order, True, key=lambda i: self._at(quantity, points[i]) != 0) :]
        result[order] = [self._at(quantity, points[index]) for index in order]
        return result

    def _at(self, quantity: str, point: float) -> float:
        segment = int(np.searchsorted(self.edges, point))
        if self.edges[segment] != point and quantity in ("pdf", "cdf", "sf"):
            with working(_BITS):  # the common case, spared the exact comparisons
                formula = getattr(self.segments.piece(segment - 1), quantity)
                if (value := as_float(self.balls.evaluate((formula,), arb(point))[0])) is not None:
                    return value
        return in_balls(self.balls, quantity, sp.Rational(point) if np.isfinite(point) else sp.S(point))


def in_balls(law: BallLaw, quantity: str, point: Expr) -> float:
    """The nearest float; nan if the quantity has no value there."""
    for bits in rising(_BITS):
        with working(bits):
            found = law.balls_at(point, [quantity])
            if (value := as_float(found[quantity]) if found else np.nan) is not None:
                return value
    place = f"{abridged(str(law.law))} at {nearest_float(point)!r}"
    raise Undecided(f"the {quantity} of {place} is still undecided at {bits:,} bits")


@lru_cache(maxsize=4096)
def _prepared(formula: Expr, guarded: bool) -> tuple[Program, tuple[Expr, ...]]:
    """A program in which each part that is free of x is one parameter, and those parts in order."""
    names: dict[Expr, Symbol] = {}

    def named(constant: Expr) -> Symbol:
        return names.setdefault(constant, Symbol(f"_c{len(names)}", real=True))

    def folded(node: Basic) -> Basic:
        if node.is_Atom or (isinstance(node, sp.Integral) and node.has(x)):
            return node
        if isinstance(node, Expr) and not node.has(x):
            return node if _is_monomial(node) else named(node)
        if node.is_Mul:
            constant, rest = node.as_independent(x, as_Add=False)
            return folded(constant) * sp.Mul(*map(folded, sp.Mul.make_args(rest)))
        return node.func(*map(folded, node.args))

    program = compile_formulas((folded(formula),), (x,), guarded=guarded)
    meanings = {name: constant for constant, name in names.items()}
    return program, tuple(meanings.get(symbol, symbol) for symbol in program.parameters)


def _is_monomial(constant: Expr) -> bool:
    """x/scale rounds once, and x·(1/scale) twice."""
    rest = constant.as_coeff_Mul()[1]
    return bool(rest.is_Symbol or (rest.is_Pow and rest.base.is_Symbol and rest.exp == -1))
