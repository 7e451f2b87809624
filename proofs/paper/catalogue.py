"""Every claim of the audit, in the order of the paper."""

from infogap.proofs.checker.claims import Claim
from infogap.proofs.paper import (
    crossing,
    extensions,
    minimax,
    optimum,
    remark,
    robustness,
    slides,
    stationarity,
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
        *minimax.CLAIMS,
        remark.CONCAVE,
        remark.REJECT_REGIONS,
        *extensions.REJECTION,
        *extensions.CLAIMS,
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
