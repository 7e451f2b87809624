"""What each info-gap model allows at the horizon α."""

from dataclasses import dataclass, replace

from sympy import Abs, Expr, Max, Min, S, Symbol, exp, log, oo

from infogap.core.balls.compiler import compile_formulas
from infogap.core.balls.exact import exactly_at
from infogap.core.language.syntax import Call, names_in, parse
from infogap.core.reading import expression
from infogap.derive.notation import P, Q, alpha, w
from infogap.errors import InputError, quoted, unknown

r = Symbol("r", nonnegative=True)  # an unweighted error rate: the mass on the wrong side


@dataclass(frozen=True)
class InfoGapModel:
    """The true prior lies within a `distance` α of P: that is |Q − P|/width, unless the model has its own.

    If the densities are uncertain, an error rate r can also grow, up to the least of `rate_bounds` and 1.
    Each of those bounds is linear in α.
    """

    name: str
    width: Expr = S.Zero
    rate_bounds: tuple[Expr, ...] = ()
    own_distance: Expr | None = None  # d(Q, P); the width then only ranks the priors on one side of P
    limits: tuple[Expr, Expr] | None = None  # of d at Q = 0 and 1, where its formula has no value
    reach: tuple[Expr, Expr] | None = None  # the two priors at which d = α, if they have a formula
    doubts: tuple[str, ...] = ()  # what is not proved of d

    @property
    def is_linear(self) -> bool:
        return self.own_distance is None

    @property
    def distance(self) -> Expr:
        return Abs(Q - P, evaluate=False) / self.width if self.own_distance is None else self.own_distance

    @property
    def uncertain(self) -> str:
        return "densities" if self.rate_bounds else "prior"

    def width_at(self, prior: Expr) -> Expr:
        return self.width.xreplace({P: prior}) if prior.free_symbols else exactly_at(self.width, {P: prior})


FRACTIONAL = InfoGapModel("fractional", P)  # Eq. 1
MINORITY = InfoGapModel("minority", Min(P, 1 - P, evaluate=False))
CONSTANT = InfoGapModel("constant", S.One)
ODDS = InfoGapModel(
    "odds",
    S.One,
    own_distance=Abs(log(Q * (1 - P) / (P * (1 - Q))), evaluate=False),
    limits=(oo, oo),
    reach=(P / (P + (1 - P) * exp(alpha)), P / (P + (1 - P) * exp(-alpha))),
)
KL = InfoGapModel(
    "kl", S.One, own_distance=Q * log(Q / P) + (1 - Q) * log((1 - Q) / (1 - P)), limits=(-log(1 - P), -log(P))
)
# (1 − α)·p + α·q for any density q. At worst all of q lies on the wrong side.
CONTAMINATION = InfoGapModel("contamination", rate_bounds=((1 - alpha) * r + alpha,))
# |q − p| ≤ α·p. The wrong side can grow by the factor 1 + α, and by no more than the right side can shrink.
ENVELOPE = InfoGapModel("envelope", rate_bounds=((1 + alpha) * r, 1 - (1 - alpha) * (1 - r)))

PRIOR_MODELS = (FRACTIONAL, MINORITY, CONSTANT)
DISTANCE_MODELS = (*PRIOR_MODELS, ODDS, KL)
MODELS = (*DISTANCE_MODELS, CONTAMINATION, ENVELOPE)


def read_model(name: str, among: tuple[InfoGapModel, ...] = MODELS, prior: Expr | None = P) -> InfoGapModel:
    """A model by its name or, wherever `odds` would do, `distance(FORMULA)`.

    A typed distance must be nested at the prior, or at every prior if that is P. None leaves it unchecked.
    """
    for model in among:
        if model.name == name:
            return model
    names = [model.name for model in among]
    is_typed = str(name).lstrip().startswith("distance")
    if is_typed and ODDS in among:
        model = _typed(str(name))
        if prior is None:
            return model
        from infogap.derive.models.nesting import nesting_doubts  # the other models need not load the prover

        return replace(model, doubts=nesting_doubts(model.distance, prior))
    if is_typed or any(model.name == name for model in MODELS):
        raise InputError(
            f"the uncertainty model {quoted(name)} cannot be used here; choose from {', '.join(names)}"
        )
    raise unknown("uncertainty model", str(name), [*names, "distance(FORMULA)"] if ODDS in among else names)


def _typed(text: str) -> InfoGapModel:
    tree = parse(text)
    if not (isinstance(tree, Call) and tree.head == "distance" and len(tree.arguments) == 1) or tree.keywords:
        raise InputError("a distance is one formula in Q and P, such as distance(abs(Q - P))")
    if others := names_in(tree) - {"Q", "P", "pi", "π"}:
        raise InputError(f"a distance is a formula in Q and P alone, and this one has {quoted(min(others))}")
    distance = expression(tree.arguments[0], {"Q": Q, "P": P})
    compile_formulas((distance,), (Q, P))  # refuses what cannot be evaluated
    return InfoGapModel(" ".join(text.split()), S.One, own_distance=distance)


def allowed_priors() -> tuple[Expr, Expr]:
    """The ends of U(α), Eq. 1."""
    return Max(0, P - alpha * w, evaluate=False), Min(1, P + alpha * w, evaluate=False)
