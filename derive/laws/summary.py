"""What help and the manual say of a family, read from its declaration."""

from dataclasses import dataclass

import sympy as sp

from infogap.core.language.printing import shown
from infogap.derive.laws.family import COUNT, Family


@dataclass(frozen=True)
class Parameter:
    name: str
    domain: str


@dataclass(frozen=True)
class Summary:
    name: str
    signature: str
    synonyms: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    conditions: tuple[str, ...]
    support: tuple[str, str]
    convention: str


def summary(family: Family) -> Summary:
    # A count has to be a number to give a shape, so its name is put back into the support afterwards.
    counts = {
        sp.Integer(2): symbol
        for symbol, (_, d) in zip(family.symbols, family.parameters, strict=True)
        if d is COUNT
    }
    numbers = {symbol: number for number, symbol in counts.items()}
    shape = family.shape([numbers.get(symbol, symbol) for symbol in family.symbols])
    low, high = (shown(counts.get(edge, edge)) for edge in (shape.edges[0], shape.edges[-1]))
    return Summary(
        name=family.name,
        signature=family.signature,
        synonyms=family.synonyms,
        parameters=tuple(Parameter(name, domain.value) for name, domain in family.parameters),
        conditions=tuple(map(str, shape.conditions)),
        support=(low, high),
        convention=family.about,
    )
