"""Maximum likelihood for any family, from its declaration alone.

No family says where its search should start. Guesses made from the scales of the data are tried on a few
hundred quantiles, the simplex method improves the best, and Newton's method finishes on all the data.
"""

import itertools
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from functools import cache, lru_cache, partial

import numpy as np
import sympy as sp
from scipy.optimize import minimize

from infogap.core.balls.compiler import Program, compile_formulas
from infogap.core.language.atoms import unfold
from infogap.core.language.logarithms import log_of
from infogap.core.worker import seconds_left
from infogap.data.candidates import is_count
from infogap.derive.laws.counts import zipfian
from infogap.derive.laws.family import COUNT, INTEGER, NATURAL, PROBABILITY, REAL, WHOLE, Family
from infogap.derive.notation import x
from infogap.errors import OutOfTime, Undecided
from infogap.numeric.arrays.float64 import FLOAT64, Array

_QUANTILES = 300
_GUESSES = 600
_BLOCK = 2**15  # points at a time, so that the temporaries stay in the cache
_STEP = 1e-4  # of finite differences, where the Hessian is the identity
_LEAST_DIGITS = 7
_ROUNDING_LOSS = 1e-3  # of log-likelihood, at most
_MOST_PIECES = 50
_MOST_TRIALS = 8  # the n of a count, as a multiple of the largest value
_LARGEST_COUNT = 1_000
_WHOLE_KINDS = (WHOLE, COUNT, NATURAL, INTEGER)

Objective = Callable[[Array], float]


@dataclass(frozen=True, eq=False)
class Observations:
    """Distinct values in rising order, and the share of the sample at each."""

    points: Array
    shares: Array
    size: int

    @classmethod
    def of(cls, values: Array) -> "Observations":
        points, counts = np.unique(values, return_counts=True)
        return cls(points, counts / len(values), len(values))

    def quantiles(self, levels: Array) -> Array:
        return self.points[np.minimum(np.searchsorted(np.cumsum(self.shares), levels), len(self.points) - 1)]

    def thinned(self, count: int) -> "Observations":
        """Evenly spread quantiles, with both extremes so that the support still has to hold them."""
        if len(self.points) <= count:
            return self
        points = np.r_[self.points[0], self.quantiles((np.arange(count) + 0.5) / count), self.points[-1]]
        shares = np.r_[1 / self.size, np.full(count, (1 - 2 / self.size) / count), 1 / self.size]
        return Observations(points, shares, self.size)


class Likelihood:
    """The log density of a family. `whole`, if given, fixes a parameter that must be a whole number."""

    def __init__(self, family: Family, whole: int | None = None) -> None:
        kinds = dict(zip(family.symbols, (kind for _, kind in family.parameters), strict=True))
        self.fixed = {symbol: whole for symbol in kinds if whole and kinds[symbol] in _WHOLE_KINDS}
        self.family, self.symbols = family, [symbol for symbol in kinds if symbol not in self.fixed]
        self.is_real = np.array([kinds[symbol] is REAL for symbol in self.symbols], dtype=bool)
        shape = family.shape([sp.S(self.fixed.get(symbol, symbol)) for symbol in kinds])
        chances = [symbol <= 1 for symbol in kinds if kinds[symbol] is PROBABILITY]
        self._limits = compile_formulas((sp.And(*shape.conditions, *chances), *shape.edges), ())
        densities = [_by_log_gammas(piece.pdf) if is_count(family) else piece.pdf for piece in shape.pieces]
        self._pieces = [compile_formulas((log_of(density),), (x,)) for density in densities]
        self._plain = [compile_formulas((density,), (x,)) for density in densities]

    def log_densities(self, parameters: Array, points: Array) -> Array:
        """At rising points; nan or -inf where the parameters are not allowed or give no density."""
        run = partial(self._run, parameters)
        logs = np.full(points.shape, -np.inf)
        allowed, *edges = run(self._limits)
        if not (allowed and edges[0] <= points[0] and points[-1] <= edges[-1]):
            return logs
        cuts = [0, *np.searchsorted(points, edges[1:-1]), len(points)]
        for piece, plain, (start, stop) in zip(
            self._pieces, self._plain, itertools.pairwise(cuts), strict=True
        ):
            for first in range(start, stop, _BLOCK):
                block = slice(first, min(first + _BLOCK, stop))
                logs[block] = run(piece, points[block])[0]
                # A factor that vanishes at a point can cancel another, or leave the logarithm undefined.
                if (lost := np.isnan(logs[block])).any():
                    logs[block][lost] = np.log(run(plain, points[block][lost])[0])
        return logs

    def has_moving_pole(self, parameters: Array, middle: float) -> bool:
        """Whether the density is infinite at an end of the support that could be put on an observation."""
        edges = self._run(parameters, self._limits)[1:]
        for end in (0, -1):
            if self._limits.outputs[1:][end].free_symbols:
                approach = edges[end] + (middle - edges[end]) * np.array([1e-8, 1e-11])
                near, nearer = (self.log_densities(parameters, point[None])[0] for point in approach)
                if nearer > near + 0.01:
                    return True
        return False

    def _run(self, parameters: Array, program: Program, *variables: Array) -> tuple[Array, ...]:
        values = dict(zip(self.symbols, parameters, strict=True)) | self.fixed
        return program.bind(FLOAT64, *(np.float64(values[name]) for name in program.parameters))(*variables)

    def loss(self, parameters: Array, data: Observations) -> float:
        """Minus the log-likelihood per observation; infinite where there is none."""
        if seconds_left() <= 0:
            raise OutOfTime("the fit ran out of time; raise --timeout or name fewer families")
        loss = -float((self.log_densities(parameters, data.points) * data.shares).sum())
        return loss if math.isfinite(loss) else math.inf


def _by_log_gammas(mass: sp.Expr) -> sp.Expr:
    """The gamma and beta functions in a mass leave the range of float64 at counts as low as 171."""
    log = partial(sp.loggamma, evaluate=False)
    mass = unfold(mass, only_elementary=True).replace(sp.gamma, lambda z: sp.exp(log(z), evaluate=False))
    return mass.replace(sp.beta, lambda p, q: sp.exp(log(p) + log(q) - log(p + q), evaluate=False))


@dataclass(frozen=True)
class Estimate:
    arguments: tuple[Decimal, ...]
    log_likelihood: float  # at the arguments as rounded
    probes: dict[float, float]  # the log density at a few of the points, for a check in balls


def maximise(family: Family, data: Observations, near: Estimate | None = None) -> Estimate:
    """The member of a family under which the data are likeliest.

    `near` is the estimate from a sample that holds these values. The search then starts there, and keeps any
    parameter that is a whole number.
    """
    kinds = [kind for _, kind in family.parameters]
    wholes = [index for index, kind in enumerate(kinds) if kind in _WHOLE_KINDS]
    if len(wholes) > 1:
        raise Undecided("it has several parameters that are whole numbers, and a fit can search only one")
    if family.declare is zipfian.declare:
        raise Undecided("float64 cannot evaluate its likelihood for a below 1")
    with np.errstate(all="ignore"):
        if near:
            likelihood = _likelihood(family, int(near.arguments[wholes[0]]) if wholes else None)
            found = _estimate_from(likelihood, data, np.delete(np.array(near.arguments, dtype=float), wholes))
        elif wholes and is_count(family):
            found = _best_trials(family, data)
        else:
            found = _best_whole(family, data)
    if not found:
        span = f"{data.points[0]:g} to {data.points[-1]:g}"
        what = "mass" if is_count(family) else "density"
        raise Undecided(f"no member was found with a positive {what} at every value, from {span}")
    return found


def _best_whole(family: Family, data: Observations) -> Estimate | None:
    kinds = [kind for _, kind in family.parameters]
    wholes: Sequence[int | None] = range(1, _MOST_PIECES + 1) if COUNT in kinds else [None]
    if WHOLE in kinds:  # it lies next to the best real number
        free = _estimate(_likelihood(family, None), data)
        below = max(1, int(free.arguments[kinds.index(WHOLE)])) if free else 1
        wholes = [below, below + 1]
    best = None
    for whole in wholes:
        if estimate := _estimate(_likelihood(family, whole), data):
            if best and estimate.log_likelihood <= best.log_likelihood:
                break
            best = estimate
    return best


def _best_trials(family: Family, data: Observations) -> Estimate | None:
    """For counts up to some n. The likelihood has one peak in n, or rises for ever towards another family."""
    least = max(1, int(data.points[-1]))
    if least > _LARGEST_COUNT:
        raise Undecided(f"its n is searched only for counts up to {_LARGEST_COUNT:,}")
    most = _MOST_TRIALS * least
    at = cache(lambda top: _estimate(_likelihood(family, top), data))

    def is_past(top: int) -> bool:
        here, after = at(top), at(top + 1)
        return not (here and after) or after.log_likelihood <= here.log_likelihood

    if is_past(least):
        return at(least)
    if not is_past(most):
        raise Undecided(f"its likelihood still rises at n = {most:,}")
    return at(bisect_left(range(most), True, least + 1, key=is_past))


_likelihood = lru_cache(maxsize=16)(Likelihood)


def _estimate(likelihood: Likelihood, data: Observations) -> Estimate | None:
    few = data.thinned(_QUANTILES)
    guesses = [*_guesses(likelihood.is_real, few)]
    if is_count(likelihood.family):  # a chance is not among the scales of the data
        guesses.append(np.full(len(likelihood.symbols), 0.5))
    losses = {tuple(guess): likelihood.loss(guess, few) for guess in guesses}
    starts = sorted((guess for guess in losses if losses[guess] < math.inf), key=losses.__getitem__)
    if not starts:
        return None
    count = max(1, 2 * len(likelihood.symbols) - 2)  # with more parameters, there are more local maxima
    climbs = [_nelder_mead(likelihood, few, np.array(start), 0.3, 1e-3) for start in starts[:count]]
    return _estimate_from(likelihood, data, min(climbs, key=lambda climb: likelihood.loss(climb, few)))


def _estimate_from(likelihood: Likelihood, data: Observations, best: Array) -> Estimate | None:
    few = data.thinned(_QUANTILES)
    for part in dict.fromkeys([data.thinned(_BLOCK), data]):
        best = _polished(likelihood, part, best, _step_sizes(likelihood, few, best))
        middle = few.points[len(few.points) // 2]
        if not is_count(likelihood.family) and likelihood.has_moving_pole(best, middle):
            raise Undecided("its likelihood has no maximum: an end of the support has an infinite density")
    is_noise = likelihood.is_real & (np.abs(best) < 1e-9 * _step_sizes(likelihood, few, best))
    zeroed = np.where(is_noise, 0.0, best)
    if (zeroed != best).any() and likelihood.loss(zeroed, data) < likelihood.loss(best, data) + 1e-12:
        best = zeroed
    rounded, loss = _rounded(lambda parameters: likelihood.loss(parameters, data), best, data.size)
    if loss == math.inf:
        return None
    points = np.unique(data.quantiles(np.array([0.1, 0.5, 0.9])))
    logs = likelihood.log_densities(np.array(rounded, dtype=float), points)
    values = dict(zip(likelihood.symbols, rounded, strict=True)) | likelihood.fixed
    arguments = tuple(Decimal(values[symbol]) for symbol in likelihood.family.symbols)
    return Estimate(arguments, -loss * data.size, dict(zip(points.tolist(), logs.tolist(), strict=True)))


def _guesses(is_real: Iterable[bool], data: Observations) -> Iterator[Array]:
    """Parameters to try: each a pure number, or one of the scales that the data suggest."""
    low, high = data.points[0], data.points[-1]
    lower, middle, upper = data.quantiles(np.array([0.16, 0.5, 0.84]))
    spread = (upper - lower) / 2 or (high - low) / 4
    reals = [middle, low - spread / 8, high + spread / 8, 0.0]
    positives = [1.0, 4.0, spread, 1 / spread, high - low, 1.1 * max(-low, high)]
    if high > 0:
        size = middle if middle > 0 else high
        ratio = size / spread
        reals.append(math.log(size))
        positives += [size, 1 / size, size**2, ratio, 1 / ratio, ratio**2, spread / ratio, size * ratio**2]
        positives += [0.99 * low] if low > 0 else []
    combinations = np.array(list(itertools.product(*(reals if real else positives for real in is_real))))
    return iter(np.random.default_rng(0).permutation(combinations)[:_GUESSES])


def _step_sizes(likelihood: Likelihood, data: Observations, at: Array) -> Array:
    """A sensible step in each parameter. A real one may be a place on the axis, or else a pure number."""
    here, units = likelihood.loss(at, data), np.ones(len(at))
    lower, upper = data.quantiles(np.array([0.16, 0.84]))
    spread = (upper - lower) / 2 or np.ptp(data.points)

    def misfit(step: Array) -> float:
        change = min(abs(likelihood.loss(at + side * step, data) - here) for side in (1, -1))
        return abs(float(np.log(change / 0.03)))

    for index in np.flatnonzero(likelihood.is_real):
        axis = np.eye(len(at))[index]
        choices = (spread, 1.0, spread / max(abs(lower), abs(upper), spread))
        units[index] = choices[int(np.argmin([misfit(0.3 * choice * axis) for choice in choices]))]
    return units


def _moved(likelihood: Likelihood, origin: Array, move: Array) -> Array:
    return np.where(likelihood.is_real, origin + move, origin * np.exp(move))


def _nelder_mead(
    likelihood: Likelihood, data: Observations, start: Array, size: float, tolerance: float
) -> Array:
    """The simplex method, which needs no smoothness. It is restarted, since a simplex can collapse early."""
    best, count = likelihood.loss(start, data), len(start)
    unit = _step_sizes(likelihood, data.thinned(_QUANTILES), start)
    simplex = size * np.vstack([np.zeros(count), np.eye(count)])
    options = {
        "initial_simplex": simplex,
        "xatol": tolerance,
        "fatol": tolerance / 1e3,
        "maxfev": 200 * count,
    }
    for _ in range(4 if count else 0):
        result = minimize(
            lambda move, origin: likelihood.loss(_moved(likelihood, origin, unit * move), data),
            simplex[0],
            args=(start,),
            method="Nelder-Mead",
            options=options,
        )
        start, gain, best = _moved(likelihood, start, unit * result.x), best - result.fun, result.fun
        if gain < tolerance / 10:
            break
    return start


def _polished(likelihood: Likelihood, data: Observations, start: Array, unit: Array) -> Array:
    def polished(origin: Array, basis: Array) -> Array | None:
        move = _newton(lambda move: likelihood.loss(_moved(likelihood, origin, move), data), basis)
        return None if move is None else _moved(likelihood, origin, move)

    if (best := polished(start, np.diag(unit))) is not None:
        return best
    # The maximum is at a kink or at an edge of the support, which a simplex nears but does not reach.
    best, ends = _nelder_mead(likelihood, data, start, 1e-2, 1e-8), data.points[[0, -1]]
    for axis in np.eye(len(best), dtype=bool):
        snapped = (np.where(axis, end, best) for end in ends)
        options = [one for one in snapped if (likelihood.is_real | (one > 0)).all()]
        best = min([best, *options], key=lambda parameters: likelihood.loss(parameters, data))
    is_free = ~np.isin(best, ends)
    rest = None if is_free.all() else polished(best, np.diag(unit)[:, is_free])
    return best if rest is None else rest


def _newton(loss: Objective, basis: Array) -> Array | None:
    """The minimum near the origin, or None. Each step bends the basis to make the Hessian the identity."""
    point, here = np.zeros(len(basis)), loss(np.zeros(len(basis)))
    for _ in range(6 if basis.size else 0):
        steps = _STEP * basis.T
        ahead, behind = (np.array([loss(point + side * step) for step in steps]) for side in (1, -1))
        hessian = np.diag(ahead + behind - 2 * here)
        for i, j in itertools.combinations(range(len(steps)), 2):
            bend = loss(point + steps[i] + steps[j]) + loss(point - steps[i] - steps[j]) - 2 * here
            hessian[i, j] = hessian[j, i] = (bend - hessian[i, i] - hessian[j, j]) / 2
        if not np.isfinite(hessian).all():
            return None
        curvatures, axes = np.linalg.eigh(hessian / _STEP**2)
        if not curvatures[0] > 0:
            return None
        whitening = axes / np.sqrt(curvatures)
        basis, move = basis @ whitening, -whitening.T @ (ahead - behind) / (2 * _STEP)
        point, before = point + basis @ move, here
        # At a kink the curvature depends on the step, so it never settles at 1.
        if np.abs(move).max() < 1e-5 and np.abs(curvatures - 1).max() < 0.05:
            return point
        if not (here := loss(point)) < before + 1e-12:
            return None
    return None


def _rounded(loss: Objective, parameters: Array, size: int) -> tuple[tuple[Decimal, ...], float]:
    """Short decimals that lose next to no likelihood; an edge of the support is rounded outwards."""
    enough = loss(parameters) + _ROUNDING_LOSS / size
    for digits in range(_LEAST_DIGITS, 17):
        contexts = [Context(digits, way) for way in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING)]
        options = [dict.fromkeys(context.normalize(Decimal(p)) for context in contexts) for p in parameters]
        for decimals in itertools.product(*options):
            if (value := loss(np.array(decimals, dtype=float))) <= enough:
                return decimals, value
    return tuple(Decimal(repr(float(p))) for p in parameters), loss(parameters)
