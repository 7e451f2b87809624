"""The paper's three info-gap models of the prior: U(α) = {P1 in [0, 1] : |P1 − P| ≤ α·w}."""

from sympy import Expr, Max, Min, S

from infogap.derive.notation import P, alpha, w
from infogap.errors import unknown

WIDTHS = {"fractional": P, "minority": Min(P, 1 - P, evaluate=False), "constant": S.One}


def width(uncertainty: str, prior: Expr = P) -> Expr:
    """The w of the named model, at a nominal prior."""
    if uncertainty not in WIDTHS:
        raise unknown("uncertainty model", str(uncertainty), WIDTHS)
    return WIDTHS[uncertainty].xreplace({P: prior})


def allowed_priors() -> tuple[Expr, Expr]:
    """The ends of U(α), Eq. 1."""
    return Max(0, P - alpha * w, evaluate=False), Min(1, P + alpha * w, evaluate=False)
