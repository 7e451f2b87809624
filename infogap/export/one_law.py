"""The formulas of one distribution, and their text, LaTeX and JSON."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

import sympy as sp
from sympy import Expr

from infogap.core import worker
from infogap.core.language.latex import escaped
from infogap.core.language.printing import plain_text, sympy_text
from infogap.derive.closed.one_law import NAMES, Formula, moment_formulas, pointwise_formulas
from infogap.derive.laws.law import Law
from infogap.derive.notation import x
from infogap.errors import InputError, OutOfTime
from infogap.export.derivation import domain_of, in_words, unused_name
from infogap.export.latex import latex

_NONE_FOUND = "no closed form was found, or it does not exist"


class LawForms(Mapping[str, Expr | None]):
    """By name, a sympy expression, or None where no closed form was found."""

    def __init__(self, law: Law) -> None:
        own = sorted(law.free_symbols, key=str)
        probability = sp.Symbol(unused_name("p", own), positive=True)
        self.symbols = {symbol.name: symbol for symbol in (x, probability, *own)}
        self._law, self._probability = law, probability
        self._domain = domain_of([law], own)
        self._formulas: dict[str, Formula] = worker.call(pointwise_formulas, law, probability)
        with suppress(OutOfTime):
            self._formulas |= worker.call(moment_formulas, law)

    def __getitem__(self, name: str) -> Expr | None:
        if name not in NAMES:
            raise KeyError(name)
        return self._formulas[name].value if name in self._formulas else None

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)

    @property
    def valid_when(self) -> dict[str, str]:
        """For each formula that was found, when it is right."""
        return {name: in_words([*self._domain, *own.conditions]) for name, own in self._formulas.items()}

    def export(self, format: str = "text") -> str:
        """All the formulas as "text", "latex" or "json"."""
        if format == "json":
            formulas = {
                name: {"sympy": sympy_text(own.value), "latex": latex(own.value), "valid_when": when}
                for (name, own), when in zip(self._formulas.items(), self.valid_when.values(), strict=True)
            }
            document = {"formulas": dict.fromkeys(NAMES) | formulas, "symbols": list(self.symbols)}
            return json.dumps(document, indent=2) + "\n"
        if format not in ("text", "latex"):
            raise InputError("the formulas of one distribution come as text, latex or json")
        return "\n".join(self._text() if format == "text" else self._latex()) + "\n"

    def __repr__(self) -> str:
        return self.export()

    def _heading(self) -> str:
        return f"{self._law}, for {in_words(self._domain)}" if self._domain else str(self._law)

    def _label(self, name: str) -> str:
        is_in_x = NAMES.index(name) < NAMES.index("quantile")
        return f"{name}({x if is_in_x else self._probability})" if is_in_x or "quantile" in name else name

    def _text(self) -> Iterator[str]:
        yield self._heading()
        for name in NAMES:
            own = self._formulas.get(name)
            yield f"  {self._label(name)} = {plain_text(own.value)}" if own else f"  {name}: {_NONE_FOUND}"
            if own and own.conditions:
                yield f"      valid when {in_words(own.conditions)}"

    def _latex(self) -> Iterator[str]:
        yield "% Needs \\usepackage{amsmath}."
        yield escaped(self._heading()) + "."
        for name, own in self._formulas.items():
            tests = (
                escaped(test) if isinstance(test, str) else f"${latex(test)}$" for test in own.conditions
            )
            yield rf"\[ \text{{{escaped(self._label(name))}}} = {latex(own.value)} \]"
            if own.conditions:
                yield f"Valid when {'; '.join(tests)}."
