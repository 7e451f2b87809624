"""What help and the manual say of a family, read from its declaration."""

from dataclasses import dataclass
from itertools import compress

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
    is_count = [domain is COUNT for _, domain in family.parameters]
    counts = dict.fromkeys(compress(family.symbols, is_count), sp.Integer(2))
    names = {number: symbol for symbol, number in counts.items()}
    shape = family.shape([counts.get(symbol, symbol) for symbol in family.symbols])
    low, high = (shown(names.get(edge, edge)) for edge in (shape.edges[0], shape.edges[-1]))
    return Summary(
        name=family.name,
        signature=family.signature,
        synonyms=family.synonyms,
        parameters=tuple(Parameter(name, domain.value) for name, domain in family.parameters),
        conditions=tuple(map(str, shape.conditions)),
        support=(low, high),
        convention=family.about,
    )
