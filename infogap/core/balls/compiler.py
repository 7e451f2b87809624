"""One compiler from sympy trees to Python code. A backend is only the table of functions that the code calls.

Unlike `sympy.lambdify` it refuses unknown nodes, keeps numbers exact until the backend reads
them, evaluates only the branch that applies, and lets no symbol's name reach the source.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Symbol

from infogap.core.language.atoms import Atom, Sealed
from infogap.errors import InputError

Backend = Mapping[str, Callable[..., Any]]

SYMPY_FUNCTIONS = frozenset(
    """exp log sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh coth sech csch asinh acosh atanh
    erf erfc erfi gamma loggamma polygamma beta lowergamma uppergamma besseli besselk expint Ei LambertW
    zeta Abs sign Min Max""".split()  # noqa: SIM905
)
_LOGIC = {sp.And: "both", sp.Or: "either", sp.Not: "negate"}
_RELATIONS = {"<": "less", "<=": "less_equal", "==": "equal", "!=": "unequal"}
_CONSTANTS = {
    sp.pi: "pi()",
    sp.E: "exp(number(1, 1))",
    sp.EulerGamma: "euler()",
    sp.oo: "infinity()",
    -sp.oo: "-infinity()",
    sp.true: "True",
    sp.false: "False",
}


class Unsupported(InputError):
    """A formula has a node that the compiler or the chosen backend lacks."""


@dataclass(frozen=True, eq=False)
class Program:
    """Formulas of some variables and parameters, compiled once for every backend."""

    outputs: tuple[Expr, ...]
    variables: tuple[Symbol, ...]
    parameters: tuple[Symbol, ...]
    code: CodeType
    calls: frozenset[str]
    literals: tuple[Any, ...]

    def bind(self, backend: Backend, *parameters: Any) -> Callable[..., tuple[Any, ...]]:
        """A function from the variables to the outputs. What depends on parameters alone is computed now."""
        if missing := self.calls - backend.keys():
            raise Unsupported(f"this backend has no {', '.join(sorted(missing))}")
        scope = {name: backend[name] for name in self.calls} | {"literal": self.literals, "__builtins__": {}}
        exec(self.code, scope)
        return scope["bind"](*parameters)  # type: ignore[operator]


@lru_cache(maxsize=4096)
def compile_formulas(
    outputs: tuple[Expr, ...], variables: tuple[Symbol, ...], *, guarded: bool = False
) -> Program:
    """Compile formulas. Their other free symbols become the parameters, in order of name.

    With `guarded`, each sum whose cancellation would spoil the relative accuracy of an output goes
    through the backend's `total`, which lets float64 notice the loss.
    """
    free = set().union(*(output.free_symbols for output in outputs))
    parameters = tuple(sorted(free - set(variables), key=sp.default_sort_key))
    writer = _CodeWriter(variables, parameters)
    results = [writer.name(output, guarded) for output in outputs]
    source = [
        f"def bind({', '.join(map(writer.name, parameters))}):",
        *_indent(writer.constant.lines),
        f"    def evaluate({', '.join(map(writer.name, variables))}):",
        *_indent(_indent([*writer.scope.lines, f"return ({', '.join(results)},)"])),
        "    return evaluate",
    ]
    code = compile("\n".join(source), "<infogap formula>", "exec")
    return Program(outputs, variables, parameters, code, frozenset(writer.calls), tuple(writer.literals))


def evaluate(formula: Basic, values: Mapping[Symbol, Any], backend: Backend, *, guarded: bool = False) -> Any:
    """A formula or a condition, at numbers of a backend."""
    program = compile_formulas((formula,), (), guarded=guarded)
    return program.bind(backend, *(values[symbol] for symbol in program.parameters))()[0]


def bound(formula: Expr, variables: tuple[Symbol, ...], backend: Backend) -> Callable[..., tuple[Any, ...]]:
    """A formula with no parameters and only whole numbers in it, so that one binding serves any precision."""
    key = (formula, variables, id(backend))
    if key not in _bound:
        _bound[key] = compile_formulas((formula,), variables).bind(backend)
    return _bound[key]


_bound: dict[tuple[Any, ...], Callable[..., tuple[Any, ...]]] = {}


def _indent(lines: Sequence[str]) -> list[str]:
    return ["    " + line for line in lines]


@dataclass
class _Scope:
    names: dict[Basic, str]
    lines: list[str]


class _CodeWriter:
    """Gives each distinct subexpression one line, so shared work is done once."""

    def __init__(self, variables: Sequence[Symbol], parameters: Sequence[Symbol]) -> None:
        self.variables = frozenset(variables)
        self.constant = _Scope({symbol: f"p{i}" for i, symbol in enumerate(parameters)}, [])
        self.scope = self.main = _Scope({symbol: f"x{i}" for i, symbol in enumerate(variables)}, [])
        self.calls: set[str] = set()
        self.literals: list[Any] = []
        self.count = 0

    def name(self, node: Basic, guarded: bool = False) -> str:
        known = self.scope.names.get(node) or self.constant.names.get(node)
        if known:
            return known
        # Inside a branch nothing is hoisted: it may be undefined where the branch is not taken.
        if self.scope is self.main and not node.free_symbols & self.variables:
            self.scope = self.constant
            name = self.name(node, guarded)
            self.scope = self.main
            return name
        name = self.scope.names[node] = self._assign(self._print(node, guarded))
        return name

    def _fresh(self) -> str:
        self.count += 1
        return f"t{self.count}"

    def _assign(self, text: str) -> str:
        name = self._fresh()
        self.scope.lines.append(f"{name} = {text}")
        return name

    def _call(self, function: str, *arguments: str) -> str:
        self.calls.add(function)
        return f"{function}({', '.join(arguments)})"

    def _literal(self, value: Any) -> str:
        self.literals.append(value)
        return f"literal[{len(self.literals) - 1}]"

    def _print(self, node: Basic, guarded: bool) -> str:
        if isinstance(node, Sealed):
            return self._call("sealed", self._literal(node))
        if node.is_Float:
            return self._print(sp.Rational(node), guarded)
        if node.is_Rational:
            return self._call("number", self._literal(int(node.p)), self._literal(int(node.q)))
        if node in _CONSTANTS:
            self.calls.update(word for word in _CONSTANTS[node].replace("-", "").split("(")[:-1])
            return _CONSTANTS[node]
        if node.is_Add:
            return self._sum(node, guarded)
        if node.is_Mul or (node.is_Pow and node.exp.is_Rational and node.exp < 0):
            return self._product(node, guarded)
        if node.is_Pow:
            return self._power(node, guarded)
        if isinstance(node, sp.Piecewise):
            return self._piecewise(node.args, guarded)
        if isinstance(node, sp.Integral) and len(node.limits) == 1 and len(node.limits[0]) == 3:
            return self._integral(node)
        if node.is_Relational:
            ordered = node.reversed if node.rel_op[0] == ">" else node
            return self._call(_RELATIONS[ordered.rel_op], *map(self.name, ordered.args))
        if isinstance(node, sp.ITE):
            return self._print(node.to_nnf(), guarded)
        function = _LOGIC.get(node.func, node.func.__name__)
        if node.func in _LOGIC or isinstance(node, Atom) or _is_sympys(node):
            keeps_relative_error = guarded and function in ("log", "Abs", "Log1p", "Expm1")
            return self._call(function, *(self.name(part, keeps_relative_error) for part in node.args))
        raise Unsupported(f"cannot evaluate {function} numerically")

    def _sum(self, node: Expr, guarded: bool) -> str:
        # A linear sum, such as x − mean, loses no more than the conditioning of x explains.
        if guarded and any(not term.as_coeff_Mul()[1].is_Atom for term in node.args):
            return self._call("total", *(self.name(term, True) for term in node.args))
        terms = sorted(node.args, key=lambda term: term.as_coeff_Mul()[0] == -1)
        text = self.name(terms[0])
        for term in terms[1:]:
            text += f" - {self.name(-term)}" if term.as_coeff_Mul()[0] == -1 else f" + {self.name(term)}"
        return text

    def _product(self, node: Expr, guarded: bool) -> str:
        above, below = [], []
        for factor in sp.Mul.make_args(node):
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self.name(factor.base**-factor.exp, guarded))
            elif factor != -1:
                above.append(self.name(factor, guarded))
        text = " / ".join([" * ".join(above) or self.name(sp.S.One), *below])
        return f"-({text})" if node.args[0] == -1 and node.is_Mul else text

    def _power(self, node: Expr, guarded: bool) -> str:
        base = self.name(node.base, guarded)
        if node.exp == sp.S.Half:
            return self._call("sqrt", base)
        if node.exp.is_Integer:
            return self._call("integer_power", base, self._literal(int(node.exp)))
        return self._call("power", base, self.name(node.exp))

    def _piecewise(self, cases: Sequence[Any], guarded: bool) -> str:
        """choose(test, value, test, value, …), where each is a function of no arguments."""
        return self._call(
            "choose", *(self._thunk(part, guarded) for case in cases for part in case.args[::-1])
        )

    def _thunk(self, node: Basic, guarded: bool) -> str:
        outer, self.scope = self.scope, _Scope(dict(self.scope.names), [])
        result, name = self.name(node, guarded), self._fresh()
        outer.lines += [f"def {name}():", *_indent([*self.scope.lines, f"return {result}"])]
        self.scope = outer
        return name

    def _integral(self, node: sp.Integral) -> str:
        """integral(integrand, its parameters, low, high): the backend chooses how to run the integrand."""
        variable, low, high = node.limits[0]
        integrand = compile_formulas((node.function,), (variable,))
        values = "".join(f"{self.name(symbol)}, " for symbol in integrand.parameters)
        return self._call(
            "integral", self._literal(integrand), f"({values})", self.name(low), self.name(high)
        )


def _is_sympys(node: Basic) -> bool:
    return node.func.__name__ in SYMPY_FUNCTIONS and node.func is getattr(sp, node.func.__name__)
