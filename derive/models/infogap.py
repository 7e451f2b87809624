"""What each info-gap model allows at the horizon α."""

from dataclasses import dataclass

from sympy import Expr, Max, Min, S, Symbol

from infogap.core.balls.exact import exactly_at
from infogap.derive.notation import P, alpha, w
from infogap.errors import unknown

r = Symbol("r", nonnegative=True)  # an unweighted error rate: the mass on the wrong side


@dataclass(frozen=True)
class InfoGapModel:
    """The true prior lies within α·width of P. If the densities are uncertain, an error rate r can also grow,
    up to the least of `rate_bounds` and 1. Each of those bounds is linear in α.
    """

    name: str
    width: Expr = S.Zero
    rate_bounds: tuple[Expr, ...] = ()

    @property
    def uncertain(self) -> str:
        return "densities" if self.rate_bounds else "prior"

    def width_at(self, prior: Expr) -> Expr:
        return self.width.xreplace({P: prior}) if prior.free_symbols else exactly_at(self.width, {P: prior})


FRACTIONAL = InfoGapModel("fractional", P)  # Eq. 1
MINORITY = InfoGapModel("minority", Min(P, 1 - P, evaluate=False))
CONSTANT = InfoGapModel("constant", S.One)
# (1 − α)·p + α·q for any density q. At worst all of q lies on the wrong side.
CONTAMINATION = InfoGapModel("contamination", rate_bounds=((1 - alpha) * r + alpha,))
# |q − p| ≤ α·p. The wrong side can grow by the factor 1 + α, and by no more than the right side can shrink.
ENVELOPE = InfoGapModel("envelope", rate_bounds=((1 + alpha) * r, 1 - (1 - alpha) * (1 - r)))

PRIOR_MODELS = (FRACTIONAL, MINORITY, CONSTANT)
MODELS = (*PRIOR_MODELS, CONTAMINATION, ENVELOPE)


def read_model(name: str, among: tuple[InfoGapModel, ...] = MODELS) -> InfoGapModel:
    for model in among:
        if model.name == name:
            return model
    raise unknown("uncertainty model", str(name), (model.name for model in among))


def allowed_priors() -> tuple[Expr, Expr]:
    """The ends of U(α), Eq. 1."""
    return Max(0, P - alpha * w, evaluate=False), Min(1, P + alpha * w, evaluate=False)
