"""The options of a fit, checked before any data are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sympy import Expr

from infogap.api.arguments import Let, Numbers
from infogap.core.reading import Number, exact
from infogap.data.axes import Axis, axis_named
from infogap.data.candidates import families_of
from infogap.data.resampling import Bootstrap
from infogap.derive.definitions import Definitions
from infogap.derive.laws.family import Family
from infogap.derive.paper.setting import read_prior, read_weights
from infogap.derive.paper.stakes import read_intervals
from infogap.errors import unknown

_RULES = ("threshold", "reversed")


@dataclass(frozen=True)
class Options:
    families: Sequence[Family]  # none for empirical classes
    own: Definitions
    axis: Axis
    prior: Expr | None
    weights: tuple[Expr, Expr]
    demands: tuple[Expr, ...]
    interval: tuple[Expr, Expr] | None
    rule: str | None
    plan: Bootstrap | None

    @classmethod
    def of(
        cls,
        family: str | Sequence[str] | None,
        let: Let,
        axis: str,
        prior: Number | None,
        weights: Numbers,
        demand: Any,
        interval: Numbers | None,
        rule: str | None,
        bootstrap: int | None,
        seed: int,
    ) -> "Options":
        if rule is not None and rule not in _RULES:
            raise unknown("rule", str(rule), _RULES)
        own, on = Definitions(let), axis_named(axis)
        return cls(
            families_of(family, own, on),
            own,
            on,
            None if prior is None else read_prior(prior),
            read_weights(() if weights is None else weights),
            tuple(exact(each, "a demand") for each in np.ravel(np.array(demand, dtype=object))),
            None if interval is None else read_intervals(interval, 2)[0],
            rule,
            None if bootstrap is None else Bootstrap(bootstrap, seed),
        )
