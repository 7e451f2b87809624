"""The paper for one pair of classes: its identities on their own formulas, and whether H holds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy as sp

from infogap.core.language.logic import Both, in_sympy, names, plain
from infogap.core.language.printing import plain_text
from infogap.core.worker import deadline
from infogap.derive.paper.setting import Setting
from infogap.errors import InputError, Undecided
from infogap.proofs.checker.checking import check
from infogap.proofs.checker.claims import Claim
from infogap.proofs.checker.reading import read_claim
from infogap.proofs.checker.verdicts import Counterexample, Verdict
from infogap.proofs.checker.words import Pair
from infogap.proofs.paper import pair_hypothesis, pair_identities
from infogap.proofs.paper.pair_hypothesis import Check, Fails
from infogap.proofs.paper.pair_stretches import Known

IDENTITIES, HYPOTHESIS = "The identities, on these densities", "Hypothesis H"


def read_given(setting: Setting, given: Sequence[Any]) -> Known:
    """Hypotheses on the parameters of the classes, in their own symbols. They must be able to hold."""
    words = Pair(setting.class1, setting.class2)
    claim = read_claim(Claim("0 <= 0", given), words)
    own = [claim.hypotheses[name] for name in Claim(None, given).hypotheses]
    symbols = {plain(symbol): symbol for symbol in words.symbols}
    if strange := sorted(names(Both(*own)) - symbols.keys(), key=str):
        raise InputError(f"{strange[0]} is not a parameter of either class")
    if not (verdict := check(claim, paper=False)):
        raise (InputError if verdict.verdict == "invalid" else Undecided)(verdict.reason)
    return tuple(part for each in own for part in sp.And.make_args(in_sympy(each).xreplace(symbols)))


def checks(setting: Setting) -> dict[str, tuple[str, str, Check]]:
    """By id: the section, the title and the check."""
    found: dict[str, tuple[str, str, Check]] = {
        name: (IDENTITIES, title, partial(pair_identities.prove, differences))
        for name, (title, differences) in pair_identities.DIFFERENCES.items()
    }
    return found | {name: (HYPOTHESIS, *part) for name, part in pair_hypothesis.parts(setting).items()}


def run(setting: Setting, name: str, seconds: float, known: Known = ()) -> Verdict:
    with deadline(seconds):
        try:
            return Verdict(name, "proved", methods=(checks(setting)[name][2](setting, known),))
        except Fails as failure:
            return Verdict(
                name, "refuted", counterexample=Counterexample({}, str(failure)), methods=("counterexample",)
            )


def conclusion(found: Sequence[Verdict], known: Known) -> Verdict:
    """Whether H holds, from the verdicts on its parts."""
    parts = {each.id: each for each in found if each.section == HYPOTHESIS}
    title = "H holds, so the corrected Props. 2 to 4 apply"
    title += " wherever θb is inside the support" if "interior" not in parts else ""
    title += f", given {' and '.join(map(plain_text, known))}" if known else ""
    if failed := [name for name, each in parts.items() if each.verdict == "refuted"]:
        why = Counterexample(
            {}, f"H fails ({', '.join(failed)}), so Props. 2 to 4 are not guaranteed for this pair"
        )
        return Verdict("H", "refuted", title, HYPOTHESIS, counterexample=why, methods=("its parts",))
    if unsure := [name for name, each in parts.items() if not each]:
        return Verdict("H", "undecided", title, HYPOTHESIS, reason=f"undecided: {', '.join(unsure)}")
    return Verdict("H", "proved", title, HYPOTHESIS, methods=("its parts",), lemmas=tuple(parts))
