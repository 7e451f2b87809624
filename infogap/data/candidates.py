"""The families that a fit may choose from: ours, and the user's own."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp
from sympy import Expr

from infogap.data.axes import LINEAR, Axis
from infogap.derive.definitions import Definition, Definitions
from infogap.derive.laws.catalogue import ALL_FAMILIES, CATALOGUE, COUNTS
from infogap.derive.laws.family import POSITIVE, REAL, Family, Shape
from infogap.derive.laws.flattening import flattened
from infogap.derive.notation import x
from infogap.derive.reading import law, symbols_of
from infogap.errors import InputError, OutOfTime, Undecided, unknown

USUAL_FAMILIES = (
    *("normal", "logistic", "laplace", "gumbel", "cauchy"),
    *("lognormal", "gamma", "weibull", "log_logistic", "inverse_gaussian", "exponential", "beta"),
)
_USUAL_ON_AN_AXIS = ("normal", "logistic", "laplace", "gumbel")
_USUAL_COUNTS = ("poisson", "binomial", "negative_binomial", "beta_binomial")
_GROUPS = {"all": [family.name for family in CATALOGUE], "counts": _USUAL_COUNTS}
_EMPIRICAL = "empirical"


def families_of(given: str | Sequence[str] | None, own: Definitions, axis: Axis) -> list[Family]:
    """None for empirical classes. The user's own are fitted only when they are named."""
    usual = USUAL_FAMILIES if axis is LINEAR else _USUAL_ON_AN_AXIS
    names = [given] if isinstance(given, str) else list(given or usual)
    words = {*_GROUPS, _EMPIRICAL} - own.by_name.keys()
    if _EMPIRICAL in words and _EMPIRICAL in names:
        if set(names) != {_EMPIRICAL}:
            raise InputError("empirical classes have no AIC, so they cannot be ranked with a family")
        return []
    names = [member for name in names for member in (_GROUPS[name] if name in words else [name])]
    for name in names:
        if name not in ALL_FAMILIES and name not in own.by_name:
            raise unknown("family", str(name), [*ALL_FAMILIES, *own.by_name, *sorted(words)])
    families = [
        _declared(own.by_name[name]) if name in own.by_name else replace(ALL_FAMILIES[name], name=name)
        for name in dict.fromkeys(names)
    ]
    if len(set(map(is_count, families))) > 1:
        raise InputError("families of counts cannot be ranked with densities; fit each kind apart")
    if is_count(families[0]) and axis is not LINEAR:
        raise InputError(f"families of counts cannot be fitted on the {axis.name} axis")
    return families


def is_count(family: Family) -> bool:
    return any(family.declare is count.declare for count in COUNTS)


def _declared(definition: Definition) -> Family:
    symbols = symbols_of([definition.body])
    if not symbols or len(symbols) < len(definition.parameters):
        raise InputError(f"to be fitted, {definition.signature} must have parameters, and use them all")
    real: list[str] = []
    for name in (name for name, symbol in symbols.items() if symbol.is_positive):
        real += [name] if _may_be_negative(definition, name, real) else []
    symbols = symbols_of([definition.body], real)
    general = law(definition.body, symbols)
    if general.has_atoms:
        raise InputError(f"cannot fit {definition.name}: it has atoms; try --family counts or empirical")
    flat, parameters = flattened(general), [symbols[name] for name in definition.parameters]
    values = dict(zip(flat.symbols, flat.arguments, strict=True))
    if any(piece.pdf.has(sp.Integral) for piece in flat.shape.pieces):
        raise InputError(f"cannot fit {definition.name}: the mass of its density has no closed form")
    # A condition on every x is left to the checks that the fitted member gets.
    conditions = [test for test in general.conditions if not test.has(x, sp.Integral)]

    def declare(*arguments: Expr) -> Shape:
        rule = dict(zip(parameters, arguments, strict=True))
        return Shape(
            tuple(edge.xreplace(rule) for edge in flat.breaks),
            tuple(piece.xreplace(values).xreplace(rule) for piece in flat.shape.pieces),
            tuple(test.xreplace(rule) for test in conditions),
        )

    domains = tuple((symbol.name, POSITIVE if symbol.is_positive else REAL) for symbol in parameters)
    return Family(definition.name, "", domains, declare)


def _may_be_negative(definition: Definition, name: str, real: list[str]) -> bool:
    """Symbols of a typed density are positive by default, which must not confine a location."""
    symbols = symbols_of([definition.body], [*real, name])
    try:
        general = law(definition.body, symbols)
    except OutOfTime:
        raise
    except (InputError, Undecided):
        return False
    return not general.needs_quadrature and sp.Gt(symbols[name], 0) not in {
        test.canonical if test.is_Relational else test for test in general.conditions
    }
