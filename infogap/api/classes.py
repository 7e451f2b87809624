"""The classes of a decision, from whatever a user passes, and the space that they share."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy import ImmutableMatrix

from infogap.api.distributions import laws_of
from infogap.derive.laws.catalogue import FAMILIES
from infogap.derive.laws.law import Law, Member
from infogap.derive.paper.classes import Discrete, Gaussian, read_class
from infogap.derive.reading import member
from infogap.errors import InputError
from infogap.numeric.decisions.gaussians import Gaussians
from infogap.numeric.decisions.line import Line
from infogap.numeric.decisions.outcomes import Outcomes
from infogap.numeric.decisions.pencil import check_positive_definite
from infogap.numeric.decisions.rules import Space
from infogap.numeric.decisions.two_sheets import line_with_atoms

Class = Law | Gaussian | Discrete


def classes_of(sources: Sequence[Any], real: Any = ()) -> list[Any]:
    """All laws, all discrete, or all Gaussians of one dimension above 1."""
    found: list[Any] = [read_class(source) for source in sources]
    if len({isinstance(each, Discrete) for each in found}) > 1:
        raise InputError("either all classes are discrete, or none is")
    dimensions = [each.mean.rows if isinstance(each, Gaussian) else 1 for each in found]
    if len(set(dimensions)) > 1:
        raise InputError(f"the classes differ in dimension: {', '.join(map(str, dimensions))}")
    laws, _ = laws_of([source for source, each in zip(sources, found, strict=True) if each is None], real)
    for index, each in enumerate(found):
        if each is None:
            found[index] = laws.pop(0)
        elif isinstance(each, Gaussian):
            if not each.covariance.free_symbols:
                check_positive_definite(each.covariance, f"class {index + 1}")
            if dimensions[0] == 1:
                found[index] = member(FAMILIES["normal"], [each.mean[0], sp.sqrt(each.covariance[0])])
    return found


def as_gaussians(classes: Sequence[Class]) -> list[Gaussian] | None:
    """The classes as Gaussians, normals of one variable included; None unless all are."""
    found = []
    for each in classes:
        if isinstance(each, Member) and each.name == "normal":
            mean, deviation = each.arguments
            each = Gaussian(ImmutableMatrix([mean]), ImmutableMatrix([deviation**2]))
        if not isinstance(each, Gaussian):
            return None
        found.append(each)
    return found


def space_of(classes: Sequence[Any]) -> Space:
    if isinstance(classes[0], Discrete):
        return Outcomes(classes)
    if isinstance(classes[0], Law):
        return line_with_atoms(classes) if any(each.has_atoms for each in classes) else Line(classes)
    require_numbers(classes)
    if len(classes) > 2:
        raise InputError(
            "the risk of multivariate Gaussians is computed for two classes; "
            "for more, ask for the discriminants or for the decision at given points"
        )
    return Gaussians(*classes)


def require_numbers(classes: Sequence[Gaussian]) -> None:
    if symbols := set().union(*(each.mean.free_symbols | each.covariance.free_symbols for each in classes)):
        raise InputError(f"{min(map(str, symbols))!r} is a free symbol, and a number is needed here")
