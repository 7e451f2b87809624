"""The slides' discriminants for two Gaussian classes, in every dimension."""

import sympy as sp
from sympy import Expr, ImmutableMatrix, MatrixSymbol
from sympy.logic.boolalg import Boolean

from infogap.core.language.logic import Both, Symmetric, equal, rising
from infogap.derive.paper import discriminants
from infogap.proofs.checker.claims import Claim, Example, Simplify
from infogap.proofs.paper import printed
from infogap.proofs.paper.vocabulary import values

_PRIORS, _MEANS = (printed.prior1, printed.prior2), (printed.mu1, printed.mu2)
_COVARIANCES = tuple(MatrixSymbol(f"Sigma{j}", *printed.covariance.shape) for j in (1, 2))
_GAUSSIANS = Example(
    values(P1="1/3", P2="2/3")
    | {
        printed.dimension: 2,
        printed.point: ImmutableMatrix([1, 2]),
        printed.mu1: ImmutableMatrix([0, 1]),
        printed.mu2: ImmutableMatrix([3, -1]),
        **dict.fromkeys((printed.covariance, _COVARIANCES[0]), ImmutableMatrix([[2, 1], [1, 3]])),
        _COVARIANCES[1]: ImmutableMatrix([[1, 0], [0, 4]]),
    }
)


def _log_odds(covariances: tuple[MatrixSymbol, ...]) -> Expr:
    """Δ, from the definition of the densities."""
    first, second = (
        discriminants.log_density(printed.point, *pair) for pair in zip(_MEANS, covariances, strict=True)
    )
    return first - second + sp.log(_PRIORS[0] / _PRIORS[1])


def _gaussian(*covariances: MatrixSymbol) -> dict[str, Boolean]:
    regular = (Both(Symmetric(each), rising(0, sp.Determinant(each))) for each in covariances)
    return {"priors": Both(*(rising(0, prior) for prior in _PRIORS)), "covariance": Both(*regular)}


def linear_discriminant(formula: Expr = printed.LINEAR_DISCRIMINANT) -> Claim:
    derived = discriminants.linear_discriminant(_PRIORS, _MEANS, printed.covariance).at(printed.point)
    identities = Both(equal(_log_odds((printed.covariance,) * 2), formula), equal(derived, formula))
    return Claim(
        identities,
        _gaussian(printed.covariance),
        [equal(derived, formula - 2 * sp.log(_PRIORS[0] / _PRIORS[1]))],
        id="linear-discriminant",
        title="Gaussians of equal covariance: Δ is linear",
        note="Proved with matrix symbols, so for every dimension n. The measurement is y.",
        steps=[Simplify("identity", identities, using="covariance")],
        examples=[_GAUSSIANS],
    )


def _quadratic_discriminant() -> Claim:
    quadric = discriminants.quadratic_discriminant(_PRIORS, _MEANS, _COVARIANCES)
    identity = equal(_log_odds(_COVARIANCES), quadric.at(printed.point))
    return Claim(
        identity,
        _gaussian(*_COVARIANCES),
        [equal(identity.lhs, quadric._replace(quadratic=-quadric.quadratic).at(printed.point))],
        id="quadratic-discriminant",
        title="Unequal covariances: the boundary is a quadric",
        note="Proved with matrix symbols, so for every dimension n. The measurement is y.",
        steps=[Simplify("identity", identity, using="covariance")],
        examples=[_GAUSSIANS],
    )


CLAIMS = [linear_discriminant(), _quadratic_discriminant()]
