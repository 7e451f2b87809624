"""A staged formula as an ordinary Python function, for numpy, mpmath or Arb."""

import threading
from collections.abc import Callable, Mapping
from functools import reduce
from inspect import Parameter, Signature
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr, Symbol

from infogap.core.balls.compiler import Backend, evaluate
from infogap.core.balls.constants import as_mpf, ball
from infogap.core.balls.enclosing import fixes_a_float
from infogap.core.balls.exact import holds
from infogap.core.balls.precision import callers_bits, recording, rising, working
from infogap.core.calculus.quadrature import INTEGRATING
from infogap.core.effort import undecided_if_sympy_fails
from infogap.core.language.printing import plain_text
from infogap.core.reading import exact
from infogap.derive.notation import alpha, eps_c, theta
from infogap.derive.paper.explicit import law_of
from infogap.errors import InputError, Undecided, unknown
from infogap.numeric.arrays.conversion import float_array
from infogap.numeric.arrays.float64 import CAUTIOUS, FLOAT64, Array
from infogap.numeric.arrays.float_special import TINY
from infogap.numeric.functions.multiprecision import multiprecision
from infogap.numeric.functions.staging import StagedFormula

_MAY_BE_INFINITE = (theta, eps_c, alpha)
_SAFE_FACTOR = 1e-90  # three such factors still make a normal float
_NEAR = 1e-12
_TOO_WIDE = "the value is undecided at the cap on precision; the arguments may lie too near a tie"

_private = threading.local()


def check_backend(backend: str) -> None:
    if backend not in _BACKENDS:
        raise unknown("backend", str(backend), _BACKENDS)


def function_of(staged: StagedFormula, name: str, backend: str) -> Callable[..., Any]:
    signature = Signature([Parameter(s.name, Parameter.POSITIONAL_OR_KEYWORD) for s in staged.arguments])
    compute = _BACKENDS[backend]

    def function(*arguments: Any, **keywords: Any) -> Any:
        given = signature.bind(*arguments, **keywords).arguments
        doubts: set[str] = set()
        with undecided_if_sympy_fails(), recording(doubts):
            value = compute(staged, {symbol: given[symbol.name] for symbol in staged.arguments})
        if doubts and backend == "arb":  # a ball promises an enclosure; the other numbers promise nothing
            raise Undecided(f"no rigorous enclosure was found: {'; '.join(sorted(doubts))}")
        return value

    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{name} of {staged.setting.class1} against {staged.setting.class2}, for {backend}."
    return function


def _in_floats(staged: StagedFormula, given: Mapping[Symbol, Any]) -> Any:
    values = {symbol: float_array(value, symbol.name) for symbol, value in given.items()}
    try:
        shape = np.broadcast_shapes(*(array.shape for array in values.values()))
    except ValueError:
        shapes = ", ".join(f"{symbol} {array.shape}" for symbol, array in values.items())
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    with np.errstate(all="ignore"):
        missing = reduce(np.logical_or, map(np.isnan, values.values()), np.zeros(shape, bool))
        for symbol, array in values.items():
            if symbol not in _MAY_BE_INFINITE and np.isinf(array).any():
                raise InputError(f"{symbol} must be finite")
        for test in staged.domain:
            if not np.all(evaluate(test, values, _LENIENT) | missing):
                raise _outside_domain(test)
        found, is_doubtful = (_threshold if staged.is_threshold else _explicit)(staged, values)
    result = np.array(np.broadcast_to(found, shape), dtype=np.float64)
    result[missing] = np.nan
    columns = {symbol: np.broadcast_to(array, shape) for symbol, array in values.items()}
    for index in map(tuple, np.argwhere(is_doubtful & ~missing)):
        point = {symbol: _binary(float(column[index])) for symbol, column in columns.items()}
        value = staged.exactly(point, 60)
        if not (value.is_nan() or fixes_a_float(value)):  # it may be the hull of two cases
            raise Undecided(_TOO_WIDE)
        result[index] = float(value)
    return result[()]


def _explicit(staged: StagedFormula, values: Mapping[Symbol, Array]) -> tuple[Array, Any]:
    """The values, and where they must be computed again in balls."""
    point, quantities = values[theta], staged.quantities(values, FLOAT64, guarded=True)
    may_cancel = not staged.setting.model.is_linear  # as a distance does near the nominal prior
    backend = CAUTIOUS if may_cancel else FLOAT64
    result = evaluate(staged.formula, {**values, **quantities}, backend, guarded=may_cancel)
    is_doubtful = np.isnan(result)
    is_linear = len(quantities) <= 2 and not staged.formula.has(eps_c)
    for quantity, value in quantities.items():
        low, high = (
            evaluate(end, values, FLOAT64) if end.free_symbols <= values.keys() else np.nan
            for end in law_of(quantity, staged.setting).support
        )
        is_outside = (value == 0) & ((point <= low) | (point >= high))
        is_safe = (value > (TINY if is_linear else _SAFE_FACTOR)) & (value < 1 / _SAFE_FACTOR)
        is_doubtful = is_doubtful | ~(is_safe | is_outside)
    for edge in staged.breaks:
        is_doubtful = is_doubtful | (point == evaluate(edge, values, FLOAT64))
    return result, is_doubtful


def _threshold(staged: StagedFormula, values: Mapping[Symbol, Array]) -> tuple[Array, Any]:
    result = evaluate(staged.formula, values, _WARY, guarded=True)
    is_valid = np.asarray(evaluate(staged.valid, {**values, theta: result}, _WARY), dtype=np.float64)
    is_safe = (is_valid == 1) & np.isfinite(result) & (np.abs(result) > TINY)
    return np.where(is_valid == 1, result, np.nan), (is_valid != 0) & ~is_safe


def _truth(is_valid: Any, left: Array, right: Array) -> Array:
    """1, 0, or ½ where rounding or underflow could have decided it."""
    gap, size = np.abs(left - right), np.minimum(np.abs(left), np.abs(right))
    return np.where((gap > _NEAR * size + TINY) | ((gap == 0) & (size > TINY)), is_valid, 0.5)


def _wary_choice(*cases: Callable[[], Any]) -> Array:
    truths = [np.asarray(test(), dtype=np.float64) for test in cases[::2]]
    values = [np.where(truth == 1, value(), np.nan) for truth, value in zip(truths, cases[1::2], strict=True)]
    return np.select([truth > 0 for truth in truths], values, np.nan)


def _finite(function: Callable[..., Array]) -> Callable[..., Array]:
    """Overflow and underflow become nan, so that no later step can hide them."""

    def guarded(*arguments: Array) -> Array:
        value = function(*arguments)
        return np.where(np.isfinite(value) & (np.abs(value) > TINY), value, np.nan)

    return guarded


# A threshold has few operations and many comparisons, so its conditions have three values here, as in balls.
_WARY: Backend = {
    **CAUTIOUS,
    **{name: _finite(FLOAT64[name]) for name in ("exp", "power", "integer_power")},
    "less": lambda left, right: _truth(left < right, left, right),
    "less_equal": lambda left, right: _truth(left <= right, left, right),
    "equal": lambda left, right: _truth(left == right, left, right),
    "unequal": lambda left, right: _truth(left != right, left, right),
    "negate": lambda truth: 1 - truth,
    "both": lambda *truths: reduce(np.minimum, truths),
    "either": lambda *truths: reduce(np.maximum, truths),
    "choose": _wary_choice,
}
# Weights that sum to 1 exactly may miss it by a rounding.
_LENIENT: Backend = {**FLOAT64, "equal": lambda left, right: np.isclose(left, right, rtol=_NEAR, atol=0)}


def _in_balls(staged: StagedFormula, given: Mapping[Symbol, Any]) -> arb:
    is_wide = {symbol: isinstance(value, arb) and not value.is_exact() for symbol, value in given.items()}
    values = _exact_arguments(staged, {symbol: given[symbol] for symbol in given if not is_wide[symbol]})
    with working(bits := callers_bits()):
        if not any(is_wide.values()):
            result = staged.exactly(values, bits)
        else:
            with working(bits + 32):
                balls = {**given, **{symbol: ball(value) for symbol, value in values.items()}}
                for test in staged.domain:
                    if evaluate(test, balls, INTEGRATING) is False:
                        raise _outside_domain(test)
                result = staged.enclosure(balls)
        return +result


def _in_mpmath(staged: StagedFormula, given: Mapping[Symbol, Any]) -> Any:
    """Precision rises until two results agree. Limits at edges and conditions of validity come from balls."""
    values, bits = _exact_arguments(staged, given), mpmath.mp.prec
    if staged.is_threshold and staged.exactly(values, 8).is_nan():
        return mpmath.nan
    if not hasattr(_private, "context"):
        _private.context = mpmath.MPContext()
        _private.table = multiprecision(_private.context)
    mp, before = _private.context, None
    for precision in () if staged.is_at_break(values) else list(rising(bits + 32))[:4]:
        mp.prec = precision
        try:
            result = staged.at(
                {s: evaluate(value, {}, _private.table) for s, value in values.items()}, _private.table
            )
        except (ZeroDivisionError, TypeError, ValueError):
            break
        if not isinstance(result, mp.mpf) or not mp.isfinite(result) or result == 0:
            break
        if before is not None and abs(result - before) <= mp.ldexp(abs(result), -bits - 4):
            return mpmath.mpf(result._mpf_)
        before = result
    value = staged.exactly(values, bits + 4)
    if not (value.is_nan() or value.is_exact() or value.rel_accuracy_bits() >= bits):
        raise Undecided(_TOO_WIDE)
    return mpmath.mpf(as_mpf(value))


def _exact_arguments(staged: StagedFormula, given: Mapping[Symbol, Any]) -> dict[Symbol, Expr]:
    values = {s: exact(value, s.name, infinite=s in _MAY_BE_INFINITE) for s, value in given.items()}
    for test in staged.domain:
        if test.free_symbols <= values.keys() and holds(test, values) is False:
            raise _outside_domain(test)
    return values


def _binary(value: float) -> Expr:
    return sp.Rational(value) if np.isfinite(value) else sp.S(value)


def _outside_domain(test: Any) -> InputError:
    return InputError(f"the arguments must satisfy {plain_text(test)}")


_BACKENDS = {"numpy": _in_floats, "mpmath": _in_mpmath, "arb": _in_balls}
