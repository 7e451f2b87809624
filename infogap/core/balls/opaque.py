"""Constants that have an enclosure at any precision, and no formula."""

from typing import Any

import sympy as sp
from flint import arb
from sympy import Expr

from infogap.core.language.atoms import Sealed


class Opaque(Sealed):
    """`function` takes the arguments to a ball. Its `__name__` must tell it from every other function."""

    __slots__ = ()
    function: Any

    def enclose(self) -> arb:
        return self.function(*self.arguments)

    def definition(self) -> Expr:
        return sp.Function(self.function.__name__)(*self.arguments)
