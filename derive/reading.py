"""Distribution text as laws, with every parameter checked against its domain."""

import keyword
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

import sympy as sp
from sympy import Expr, Symbol

from infogap.core.balls.signs import compare
from infogap.core.language.expressions import CONSTANTS, FUNCTIONS, refusing_failures
from infogap.core.language.printing import shown
from infogap.core.language.syntax import Call, Name, Node, children, names_in, parse
from infogap.core.reading import expression
from infogap.derive.laws.catalogue import ALL_FAMILIES
from infogap.derive.laws.family import POSITIVE, Family, required, required_at
from infogap.derive.laws.histogram import Histogram
from infogap.derive.laws.lattice import Count, Lattice
from infogap.derive.laws.law import Law, Member, Mixture
from infogap.derive.laws.wrappers import Scaled, Shifted, Truncated
from infogap.derive.notation import OUTPUT_SYMBOLS, x
from infogap.errors import InputError, quoted, unknown

Symbols = Mapping[str, Symbol]

MAX_PARTS = 100
MAX_BINS = 1_000


def read_laws(texts: Sequence[str], real: Collection[str] = ()) -> tuple[list[Law], dict[str, Symbol]]:
    """The laws of several texts that share their symbols, and those symbols by the name as typed."""
    trees = [parse(text) for text in texts]
    symbols = symbols_of(trees, real)
    return [law(tree, symbols) for tree in trees], symbols


def symbols_of(trees: Sequence[Node], real: Collection[str] = ()) -> dict[str, Symbol]:
    """A symbol for each free name: positive in a typed density or as a positive parameter, else real."""
    names = set().union(*map(parameter_names, trees)) - set(CONSTANTS)
    for name in real:
        if name not in names:
            raise InputError(f"{quoted(name)} is named as real, but is not a symbol of the distributions")
    positive = {name for tree in trees for name in _positive_names(tree)} - set(real)
    symbols = {}
    for name in sorted(names):
        printed = output_name(name)
        while printed != name and printed in names:
            printed += "_"
        symbols[name] = Symbol(printed, positive=True) if name in positive else Symbol(printed, real=True)
    return symbols


def output_name(name: str) -> str:
    """The name under which a user's symbol is printed: with an underscore if it would clash."""
    is_function = name in FUNCTIONS or isinstance(getattr(sp, name, None), sp.FunctionClass)
    is_output = name == "x" or any(name == symbol.name for symbol in OUTPUT_SYMBOLS)
    return name + "_" if is_function or is_output or keyword.iskeyword(name) else name


def law(node: Node, symbols: Symbols) -> Law:
    """The law of a syntax tree."""
    if isinstance(node, Name) and node.text in ALL_FAMILIES:
        raise InputError(f"{node.text} needs its parameters: {ALL_FAMILIES[node.text].signature}")
    if not isinstance(node, Call) or not (node.head.isidentifier() or node.head in "+*"):
        raise InputError("expected a distribution, such as normal(0, 1)")
    if node.head in _FORMS:
        return _FORMS[node.head](node, symbols)
    if node.head in ("mvnormal", "discrete"):
        raise InputError(f"{node.head} has no threshold or tails; it is for `decide` or --rule regions")
    if node.head not in ALL_FAMILIES:
        raise unknown("family", node.head, [*ALL_FAMILIES, *FORM_NAMES])
    family = ALL_FAMILIES[node.head]
    given = arguments_of(node, [name for name, _ in family.parameters])
    with refusing_failures():
        return member(family, [expression(argument, symbols) for argument in given])


def member(family: Family, arguments: Sequence[Expr]) -> Member:
    """The member of a family with these arguments, if they are in its domain."""
    for (name, domain), value in zip(family.parameters, arguments, strict=True):
        if value.has(sp.oo, -sp.oo) or domain.condition(value) == sp.false:
            wanted = "finite" if value.has(sp.oo, -sp.oo) else domain.value
            raise InputError(f"{family.name}: {name} must be {wanted}, not {shown(value)}")
    shape = family.shape(arguments)
    kind: type[Member] = Count if isinstance(shape, Lattice) else Member
    result = kind(family.name, shape, family.symbols, tuple(arguments))
    values = dict(zip(family.symbols, arguments, strict=True))
    for test in result.shape.conditions:
        if required_at(test, values) == sp.false:
            raise InputError(f"{result}: the parameters must satisfy {test}")
    return result


def mixture(weights: Sequence[Expr], parts: Sequence[Law]) -> Law:
    """A mixture, flattened, if its weights are probabilities."""
    _check_masses(weights, "the weights of a mixture")
    flat: dict[Law, Expr] = {}
    for weight, part in zip(weights, parts, strict=True):
        for share, leaf in part.shares:
            if weight != 0:
                flat[leaf] = flat.get(leaf, 0) + weight * share
    if len(flat) > MAX_PARTS:
        raise InputError(f"a mixture is limited to {MAX_PARTS} parts")
    return Mixture(tuple(flat.values()), tuple(flat)) if len(flat) > 1 else next(iter(flat))


def arguments_of(call: Call, names: Sequence[str]) -> list[Node]:
    """The arguments of a call in the order of `names`, whether given by position or by keyword."""
    signature = f"{call.head}({', '.join(names)})"
    if len(call.arguments) > len(names):
        plural = "" if len(names) == 1 else "s"
        raise InputError(f"{signature} takes {len(names)} argument{plural}, not {len(call.arguments)}")
    given = dict(zip(names, call.arguments, strict=False))
    for name, value in call.keywords:
        if name not in names:
            raise InputError(f"{signature} has no parameter {quoted(name)}")
        if name in given:
            raise InputError(f"{signature} is given {name} twice")
        given[name] = value
    if missing := [name for name in names if name not in given]:
        raise InputError(f"{signature} is missing {' and '.join(missing)}")
    return [given[name] for name in names]


def items_of(node: Node, what: str) -> tuple[Node, ...]:
    """The items of a [list]."""
    if not isinstance(node, Call) or node.head != "[]":
        raise InputError(f"{what} must be a list in square brackets")
    return node.arguments


def _mixture(node: Call, symbols: Symbols) -> Law:
    terms = node.arguments if node.head == "+" else (node,)
    if len(terms) > MAX_PARTS:
        raise InputError(f"a mixture is limited to {MAX_PARTS} parts")
    weights, parts = [], []
    for term in terms:
        if isinstance(term, Call) and term.head == "neg":
            raise InputError("the weights of a mixture must not be negative")
        factors = term.arguments if isinstance(term, Call) and term.head == "*" else (term,)
        laws = [factor for factor in factors if _is_law(factor)]
        if len(laws) != 1:
            raise InputError("each term of a mixture must be a weight times one distribution")
        weights.append(expression(Call("*", tuple(f for f in factors if f is not laws[0])), symbols))
        parts.append(law(laws[0], symbols))
    return mixture(weights, parts)


def _is_law(node: Node) -> bool:
    if not isinstance(node, Call) or node.head in ("neg", "piecewise"):
        return False
    if node.head in ("+", "*"):
        return any(map(_is_law, node.arguments))
    if node.head == "gamma":  # the function takes one argument, the family two
        return len(children(node)) != 1
    return node.head in ALL_FAMILIES or (node.head.isidentifier() and node.head not in FUNCTIONS)


def _truncated(node: Call, symbols: Symbols) -> Law:
    inner, low, high = arguments_of(node, ["distribution", "low", "high"])
    result = Truncated(law(inner, symbols), expression(low, symbols), expression(high, symbols))
    if sp.false in result.conditions:
        raise InputError(f"{result} is empty: low must be below high, and the two must overlap the support")
    return result


def _shifted(node: Call, symbols: Symbols) -> Law:
    inner, by = arguments_of(node, ["distribution", "by"])
    result = Shifted(law(inner, symbols), expression(by, symbols))
    if result.by.has(sp.oo, -sp.oo):
        raise InputError("a shift must be finite")
    return result


def _scaled(node: Call, symbols: Symbols) -> Law:
    inner, by = arguments_of(node, ["distribution", "by"])
    result = Scaled(law(inner, symbols), expression(by, symbols))
    if result.by.has(sp.oo, -sp.oo) or sp.false in result.conditions:
        raise InputError("a scale factor must be positive and finite")
    return result


def _histogram(node: Call, symbols: Symbols) -> Law:
    lists = [items_of(item, "each argument of histogram") for item in arguments_of(node, ["edges", "masses"])]
    if len(lists[1]) > MAX_BINS:
        raise InputError(f"a histogram is limited to {MAX_BINS:,} bins")
    edges, masses = (tuple(expression(item, symbols) for item in items) for items in lists)
    if not masses or len(edges) != len(masses) + 1:
        raise InputError(f"a histogram needs one more edge than masses, not {len(edges)} and {len(masses)}")
    if any(edge.has(sp.oo, -sp.oo) for edge in edges) or any(
        required(s, "<", t) == sp.false for s, t in pairwise(edges)
    ):
        raise InputError("the edges of a histogram must be finite and increasing")
    _check_masses(masses, "the masses of a histogram")
    below = tuple(accumulate(masses, initial=sp.S.Zero))
    above = tuple(accumulate(reversed(masses), initial=sp.S.Zero))[::-1]
    return Histogram(edges, masses, below, above)


def _points(node: Call, symbols: Symbols) -> Law:
    from infogap.derive.laws.points import exact_points

    lists = [items_of(item, "each argument of points") for item in arguments_of(node, ["values", "masses"])]
    values, masses = ([expression(item, symbols) for item in items] for items in lists)
    if not values or len(values) != len(masses):
        raise InputError(f"points needs one mass for each value, not {len(masses)} for {len(values)}")
    if any(number.has(sp.oo, -sp.oo) for number in (*values, *masses)):
        raise InputError("the values and masses of points must be finite")
    _check_masses(masses, "the masses of points")
    if all(value.is_number and mass.is_Rational for value, mass in zip(values, masses, strict=True)):
        return exact_points(values, masses)
    if len(values) > MAX_PARTS:
        raise InputError(f"points is limited to {MAX_PARTS} values, unless every mass is a fraction")
    zero, one = exact_points([sp.S.Zero], [sp.S.One]), [sp.S.One]
    return mixture(masses, [exact_points([v], one) if v.is_number else Shifted(zero, v) for v in values])


def _typed(node: Call, symbols: Symbols) -> Law:
    from infogap.derive.typed.reading import typed_law

    formula, low, high = arguments_of(node, ["formula", "low", "high"])
    inside = expression(formula, {**symbols, "x": x})
    return typed_law(node.head, inside, expression(low, symbols), expression(high, symbols))


def _transformed(node: Call, symbols: Symbols) -> Law:
    from infogap.derive.typed.moving import moved_law

    inner, function = arguments_of(node, ["distribution", "function"])
    return moved_law(law(inner, symbols), expression(function, {**symbols, "x": x}))


_FORMS: dict[str, Callable[[Call, Symbols], Law]] = {
    "+": _mixture,
    "*": _mixture,
    "truncated": _truncated,
    "shifted": _shifted,
    "scaled": _scaled,
    "histogram": _histogram,
    "points": _points,
    "pdf": _typed,
    "cdf": _typed,
    "transformed": _transformed,
}
FORM_NAMES = tuple(filter(str.isidentifier, _FORMS))


def _check_masses(masses: Sequence[Expr], what: str) -> None:
    if any(required(mass, ">=") == sp.false for mass in masses):
        raise InputError(f"{what} must not be negative")
    total = sp.Add(*masses)
    if total.is_number and compare(total, sp.S.One) != 0:
        raise InputError(f"{what} must sum to 1, not {shown(total)}")


def parameter_names(node: Node) -> set[str]:
    """The names in a tree, but for the x of its formulas."""
    if isinstance(node, Name):
        return {node.text}
    formulas = _formulas(node)
    found = (
        names_in(child) - {"x"} if child in formulas else parameter_names(child) for child in children(node)
    )
    return set().union(*found)


def _formulas(node: Node) -> tuple[Node, ...]:
    """The arguments of a call in which x is the variable."""
    if isinstance(node, Call) and node.head == "transformed":
        return (*node.arguments[1:], *(value for name, value in node.keywords if name != "distribution"))
    return children(node) if isinstance(node, Call) and node.head in ("pdf", "cdf") else ()


def _positive_names(node: Node) -> Iterator[str]:
    if not isinstance(node, Call):
        return
    for formula in _formulas(node):
        yield from names_in(formula) - {"x"}
    if node.head in ALL_FAMILIES:
        domains = dict(ALL_FAMILIES[node.head].parameters)
        for name, value in (*zip(domains, node.arguments, strict=False), *node.keywords):
            if isinstance(value, Name) and domains.get(name) is POSITIVE:
                yield value.text
    for child in children(node):
        yield from _positive_names(child)
