"""Proofs, closed forms and certified values for classification under uncertain priors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from infogap.errors import InfogapError, InputError, Undecided

if TYPE_CHECKING:
    from infogap.distributions import Distribution, distribution
    from infogap.numeric.values import Value
    from infogap.problem import Problem

__version__ = "0.1.0"

__all__ = [
    "Distribution",
    "InfogapError",
    "InputError",
    "Problem",
    "Undecided",
    "Value",
    "distribution",
]

# Imported on first use, so that `infogap --help` does not wait for sympy.
_HOMES = {
    "Distribution": "infogap.distributions",
    "Problem": "infogap.problem",
    "Value": "infogap.numeric.values",
    "distribution": "infogap.distributions",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'infogap' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
