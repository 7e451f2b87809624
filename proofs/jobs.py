"""What the audit asks of the worker. Each job imports the heavy packages itself, so the caller need not."""

import gc
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from infogap.core.worker import deadline
from infogap.proofs.checker.verdicts import Formula, Verdict
from infogap.proofs.kernel.gate import Project


class Listing(NamedTuple):
    id: str
    title: str
    section: str  # empty for a lemma
    lemmas: tuple[str, ...]
    corrections: tuple[str, ...]


class Outline(NamedTuple):
    entries: dict[str, Listing]  # each after those that it rests on
    listed: tuple[str, ...]  # the ids that are not lemmas, in the order of the paper
    definitions: dict[str, tuple[Formula, Formula]]
    printed: dict[str, Formula]


def outline() -> Outline:
    load("infogap.proofs.paper.catalogue")
    from infogap.core.language.logic import ABBREVIATIONS
    from infogap.core.prover.smt import start_afresh
    from infogap.proofs.checker.notation import formula
    from infogap.proofs.paper.catalogue import AS_PRINTED, CLAIMS, SECTIONS

    start_afresh()
    sections = {claim.id: title for title, claims in SECTIONS.items() for claim in claims}
    entries = {
        name: Listing(
            name,
            claim.title,
            sections.get(name, ""),
            tuple(c.id for c in claim.lemmas),
            tuple(claim.corrections),
        )
        for name, claim in CLAIMS.items()
    }
    definitions = {
        short.__name__: (formula(short(*short.parameters)), formula(short.body)) for short in ABBREVIATIONS
    }
    return Outline(
        entries, tuple(sections), definitions, {name: formula(each) for name, each in AS_PRINTED.items()}
    )


def check_listed(name: str, proved: Collection[str], seconds: float) -> Verdict:
    from infogap.proofs.checker.checking import check
    from infogap.proofs.paper.catalogue import CLAIMS

    with deadline(seconds):
        return check(CLAIMS[name], [CLAIMS[each] for each in proved])


def coq_project() -> Project:
    from infogap.proofs.kernel.project import project
    from infogap.proofs.paper.catalogue import SECTIONS

    return project([claim for claims in SECTIONS.values() for claim in claims])


def load(module: str) -> None:
    if module not in sys.modules or "infogap.proofs.checker.checking" not in sys.modules:
        import_module("infogap.proofs.checker.checking")
        import_module(module)
        gc.freeze()  # or every collection walks all of sympy again


def check_own(claim: Any, seconds: float, laws: Sequence[Any] | None = None) -> Verdict:
    """With `laws`, it may use the paper's words: for those two classes, or for any if there are none."""
    from infogap.core.prover.smt import start_afresh
    from infogap.proofs.checker.checking import check
    from infogap.proofs.checker.reading import read_claim
    from infogap.proofs.checker.words import AnyDensities, Pair

    start_afresh()
    with deadline(seconds):
        words = None if laws is None else Pair(*laws) if laws else AnyDensities()
        return check(read_claim(claim, words), paper=False)
