"""Every claim of the audit, in the order of the paper."""

from infogap.core.language.logic import equal
from infogap.proofs.checker.claims import Claim
from infogap.proofs.paper import (
    crossing,
    distances,
    extensions,
    many_classes,
    minimax,
    optimum,
    printed,
    remark,
    robustness,
    slides,
    stationarity,
    uncertain_densities,
)
from infogap.proofs.paper.vocabulary import (
    H,
    P,
    alpha,
    alpha_hat,
    at,
    c,
    theta,
    theta1,
    theta2,
    theta_b,
    theta_l,
    theta_rs,
    worst_at,
)

SECTIONS: dict[str, list[Claim]] = {
    "Proposition 1 and Appendix A": robustness.CLAIMS,
    "Proposition 2 and Appendix B": crossing.CLAIMS,
    "Appendix C": stationarity.CLAIMS,
    "Propositions 3 and 4, and Section 5": optimum.CLAIMS,
    "The closing Remark": remark.CLAIMS,
    "The slides": slides.CLAIMS,
    "Extensions": [
        robustness.INFO_GAP_MODELS,
        *distances.CLAIMS,
        *minimax.CLAIMS,
        remark.CONCAVE,
        remark.REJECT_REGIONS,
        *extensions.REJECTION,
        *many_classes.CLAIMS,
        extensions.TWO_CLASSES,
        *uncertain_densities.CLAIMS,
    ],
}


def _with_lemmas() -> dict[str, Claim]:
    found: dict[str, Claim] = {}

    def add(claim: Claim) -> None:
        if claim.id not in found:
            for lemma in claim.lemmas:
                add(lemma)
        # Proofs refer to one another by id, so two claims under one id would let one stand in for the other.
        if found.setdefault(claim.id, claim) is not claim:
            raise ValueError(f"two claims are named {claim.id}")

    for section in SECTIONS.values():
        for claim in section:
            add(claim)
    return found


CLAIMS = _with_lemmas()  # each after those that it rests on


# The parts of hypothesis H and the paper's numbered formulas, for the report to show.
AS_PRINTED = {
    **{f"H{number}": part for number, part in enumerate(H.values(), 1)},
    "eq5": equal(alpha_hat(c, theta), at(printed.EQ5, theta)),
    "eq8": equal(at(printed.EQ8, theta_rs), 0),
    "eq12": equal(crossing.alpha_cross(theta1, theta2), crossing.alpha_cross(theta1, theta2).unfolded()),
    "eq14": equal(stationarity.f1(theta), at(printed.EQ14, theta)),
    "f2": equal(stationarity.f2(theta), at(printed.F2, theta)),
    "eq16": equal(stationarity.f1(theta_l), at(printed.EQ16, theta_l)),
    "eq17": at(printed.EQ17, theta_b),
    "eq18": equal(stationarity.f1(theta_b), at(printed.EQ18, theta_b)),
    "worst-error": equal(worst_at(theta, alpha * P), at(printed.WORST_ERROR, theta)),
}
