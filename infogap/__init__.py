"""Proofs, closed forms and certified values for classification under uncertain priors.

The names here, and those of `infogap.plots`, are the public interface. Other modules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from infogap.errors import InfogapError, InputError, OutOfTime, Undecided
from infogap.version import __version__ as __version__

if TYPE_CHECKING:
    from infogap import plots as plots
    from infogap.api.decisions import DecisionProblem, correct_posteriors, decide
    from infogap.api.distributions import Distribution, distribution
    from infogap.api.points import points
    from infogap.api.problem import Problem
    from infogap.api.proving import prove, verify
    from infogap.core.balls.values import Value
    from infogap.data.fitting import fit, fit_file
    from infogap.proofs.checker.claims import Claim
    from infogap.tables.checking import check
    from infogap.tables.tabulating import table

__all__ = [
    "Claim",
    "DecisionProblem",
    "Distribution",
    "InfogapError",
    "InputError",
    "OutOfTime",
    "Problem",
    "Undecided",
    "Value",
    "check",
    "correct_posteriors",
    "decide",
    "distribution",
    "fit",
    "fit_file",
    "points",
    "prove",
    "table",
    "verify",
]

# Imported on first use, so that `infogap --help` does not wait for sympy.
_HOMES = {
    "data.fitting": ("fit", "fit_file"),
    "api.decisions": ("DecisionProblem", "correct_posteriors", "decide"),
    "api.distributions": ("Distribution", "distribution"),
    "core.balls.values": ("Value",),
    "api.points": ("points",),
    "api.problem": ("Problem",),
    "api.proving": ("prove", "verify"),
    "proofs.checker.claims": ("Claim",),
    "tables.checking": ("check",),
    "tables.tabulating": ("table",),
}


def _imported(name: str) -> Any:
    if name == "plots":
        return import_module("infogap.plots")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"infogap.{home}"), name)
    raise AttributeError(f"module 'infogap' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _imported


def __dir__() -> list[str]:
    return [*__all__, "plots"]
