"""Running claims, each under its own deadline in a worker that can be killed."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from infogap.core import worker
from infogap.errors import OutOfTime, Undecided, unknown
from infogap.proofs import jobs
from infogap.proofs.checker.verdicts import CHECKED, NOT_COVERED, REJECTED, Audit, Verdict
from infogap.proofs.kernel import gate

if TYPE_CHECKING:
    from infogap.derive.laws.law import Law
    from infogap.derive.paper.setting import Setting
    from infogap.proofs.checker.claims import Claim

_GRACE_SECONDS = 1.5  # for a check to stop by itself, which saves starting a new worker


def audit_pair(setting: "Setting", given: Sequence[Any], seconds: float) -> Audit:
    """The paper's identities for two classes, and whether they satisfy hypothesis H."""
    from infogap.proofs.paper import pair

    with worker.deadline(seconds):
        known = worker.call(pair.read_given, setting, given) if given else ()
    found = []
    for name, (section, title, _) in pair.checks(setting).items():
        verdict = _timed(name, seconds, "paper.pair", partial(pair.run, known=known), setting, name)
        found.append(replace(verdict, section=section, title=title))
    return Audit((*found, pair.conclusion(found, known)))


def check_claim(claim: "Claim", seconds: float, laws: "Sequence[Law] | None" = None) -> Verdict:
    """A user's own."""
    return _timed(claim.id, seconds, "checker.reading", partial(jobs.check_own, laws=laws), claim)


def _timed(name: str, seconds: float, module: str, job: Callable[..., Verdict], *arguments: Any) -> Verdict:
    """The clock starts once the worker has imported `module`."""
    undecided = Verdict(name, "undecided")
    worker.call(jobs.load, f"infogap.proofs.{module}")
    try:
        with worker.deadline(seconds + _GRACE_SECONDS):
            start = time.monotonic()
            verdict = worker.call(job, *arguments, seconds)
        if time.monotonic() - start > seconds:
            raise OutOfTime
        return verdict
    except OutOfTime:
        return replace(undecided, reason=f"no verdict within {seconds:g} s")
    except Undecided as doubt:
        return replace(undecided, reason=str(doubt))


def audit_claims(wanted: Sequence[str], seconds: float) -> Audit:
    """The named claims, or all of them, with all that they rest on."""
    outline = worker.call(jobs.outline)
    for name in wanted:
        if name not in outline.entries:
            raise unknown("claim", str(name), outline.entries)
    shown = list(dict.fromkeys(wanted or outline.listed))
    needed = list(shown)
    for name in needed:  # it grows as it is read
        entry = outline.entries[name]
        needed += [other for other in (*entry.lemmas, *entry.corrections) if other not in needed]
    found: dict[str, Verdict] = {}
    for name, entry in outline.entries.items():
        if name in needed:
            found[name] = _checked(entry, found, seconds)
    supporting = (verdict for name, verdict in found.items() if name not in shown)
    return Audit(
        tuple(found[name] for name in shown), tuple(supporting), outline.definitions, printed=outline.printed
    )


def coq_project() -> gate.Project:
    return worker.call(jobs.coq_project)


def with_kernel(audit: Audit, seconds: float) -> Audit:
    """Each claim marked by whether Coq's kernel has just reached its verdict. `seconds` is for each file."""
    project, fault = coq_project(), ""
    try:
        gate.check(project, seconds)
    except gate.Rejected as rejection:
        fault = str(rejection)

    def marked(verdict: Verdict) -> Verdict:
        if verdict.id not in project.verdicts:
            return replace(verdict, kernel=NOT_COVERED)
        agrees = verdict.verdict in (project.verdicts[verdict.id], "undecided")
        return replace(verdict, kernel=CHECKED if agrees and not fault else REJECTED)

    claims, supporting = (tuple(map(marked, each)) for each in (audit.claims, audit.supporting))
    return replace(audit, claims=claims, supporting=supporting, kernel_fault=fault)


def _checked(entry: jobs.Listing, found: dict[str, Verdict], seconds: float) -> Verdict:
    lemmas = [found[name] for name in entry.lemmas]
    if all(lemmas):
        verdict = _timed(entry.id, seconds, "paper.catalogue", jobs.check_listed, entry.id, entry.lemmas)
    else:
        missing = ", ".join(lemma.id for lemma in lemmas if not lemma)
        verdict = Verdict(entry.id, "undecided", reason=f"it rests on {missing}, which is not proved")
    if verdict:
        methods = {method for each in (verdict, *lemmas) for method in each.methods}
        verdict = replace(
            verdict,
            methods=tuple(sorted(methods)),
            lemmas=tuple(dict.fromkeys(name for lemma in lemmas for name in (*lemma.lemmas, lemma.id))),
            facts=tuple(dict.fromkeys(fact for each in (*lemmas, verdict) for fact in each.facts)),
        )
    return replace(verdict, title=entry.title, section=entry.section)
