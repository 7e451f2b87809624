"""What the audit asks of the worker. Each job imports the heavy packages itself, so the caller need not."""

import gc
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Any, NamedTuple

from infogap.errors import InfogapError, Undecided
from infogap.proofs.verdicts import Formula, Verdict
from infogap.worker import deadline


class Entry(NamedTuple):
    id: str
    title: str
    section: str  # empty for a lemma
    lemmas: tuple[str, ...]
    corrections: tuple[str, ...]


class Outline(NamedTuple):
    entries: dict[str, Entry]  # each after those that it rests on
    listed: tuple[str, ...]  # the ids that are not lemmas, in the order of the paper
    definitions: dict[str, tuple[Formula, Formula]]


def outline() -> Outline:
    load("infogap.proofs.catalogue")
    from infogap.proofs.catalogue import CLAIMS, SECTIONS
    from infogap.proofs.logic import ABBREVIATIONS
    from infogap.proofs.printing import formula
    from infogap.proofs.smt import start_afresh

    start_afresh()
    sections = {claim.id: title for title, claims in SECTIONS.items() for claim in claims}
    entries = {
        name: Entry(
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
    return Outline(entries, tuple(sections), definitions)


def check_listed(name: str, proved: Collection[str], seconds: float) -> Verdict:
    from infogap.proofs.catalogue import CLAIMS
    from infogap.proofs.checker import check

    with deadline(seconds):
        return check(CLAIMS[name], proved)


def load(module: str) -> None:
    if module not in sys.modules or "infogap.proofs.checker" not in sys.modules:
        import_module("infogap.proofs.checker")
        import_module(module)
        gc.freeze()  # or every collection walks all of sympy again


def check_own(claim: Any, seconds: float) -> Verdict:
    from infogap.proofs.checker import check
    from infogap.proofs.reading import read_claim
    from infogap.proofs.smt import start_afresh

    start_afresh()
    with deadline(seconds):
        try:
            return check(read_claim(claim), paper=False)
        except InfogapError:
            raise
        except Exception as failure:  # sympy gives up on odd input with every kind of exception
            raise Undecided(f"the algebra failed with {type(failure).__name__}") from failure
