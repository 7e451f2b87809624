"""An info-gap model's distance from the nominal prior, for arrays of priors."""

import numpy as np
from flint import arb

from infogap.core.balls.compiler import evaluate
from infogap.core.balls.enclosing import fixes_a_float
from infogap.core.balls.precision import refined
from infogap.core.balls.real import BALLS
from infogap.derive.notation import Q
from infogap.derive.paper.setting import Setting
from infogap.numeric.arrays.float64 import CAUTIOUS, Array


class FloatDistance:
    def __init__(self, setting: Setting) -> None:
        self._formulas = setting.distance, setting.exchanged().distance

    def __call__(self, first: Array, second: Array) -> Array:
        """At the priors of the two classes; nan unless both are positive.

        The formula is taken in the smaller of the two, since the larger may have rounded to 1.
        """
        result = np.full(first.shape, np.nan)
        for index, (own, is_smaller) in enumerate(((first, first <= second), (second, second < first))):
            chosen = is_smaller & (own > 0)
            if (priors := own[chosen]).size:
                found = evaluate(self._formulas[index], {Q: priors}, CAUTIOUS, guarded=True)
                values = np.array(np.broadcast_to(found, priors.shape))
                for place in np.flatnonzero(~np.isfinite(values)):
                    values[place] = self._in_balls(index, float(priors[place]))
                result[chosen] = values
        return result

    def _in_balls(self, index: int, prior: float) -> float:
        found = refined(lambda: evaluate(self._formulas[index], {Q: arb(prior)}, BALLS), 53)
        return float(found) if fixes_a_float(found) else np.nan
