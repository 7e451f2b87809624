"""What a report says, and in what order: the findings, the definitions, the claims, the solver's steps."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from itertools import groupby
from typing import Any

from infogap.proofs.checker.verdicts import Audit, Formula, Verdict
from infogap.proofs.paper import notes
from infogap.reports import claims
from infogap.reports.blocks import (
    Block,
    Code,
    Display,
    Grid,
    Heading,
    Inline,
    Label,
    Link,
    Paragraph,
    Phrase,
    Proof,
    Status,
    Theorem,
    phrase,
)
from infogap.version import __version__


@cache
def prose() -> dict[str, Any]:
    """The sentences of the report. The file's first lines explain their markup."""
    return tomllib.loads((resources.files("infogap.proofs.paper") / "prose.toml").read_text(encoding="utf-8"))


def full_report(audit: Audit) -> list[Block]:
    if not audit.printed:
        return _plain("The paper's identities and hypothesis H, for one pair of classes", audit.claims)
    named = [audit[name] for each in audit for name in (each.id, *each.corrections)]
    report = _Report(audit, [lemma for each in named for lemma in _after_its_lemmas(audit, each)])
    return [
        Heading(1, ["An audit of robust classification under uncertain priors"]),
        Heading(2, ["What was found"]),
        *report.findings(),
        Heading(2, ["Definitions"], starts_page=True),
        *report.definitions(),
        *report.sections(with_proofs=True),
        *_editorial(),
        Heading(2, ["All the verdicts"], is_appendix=True, starts_page=True),
        report.verdicts(),
        Heading(2, ["The steps that the solver checked"], is_appendix=True),
        *report.detail(),
    ]


def errata(audit: Audit) -> list[Block]:
    """What is wrong in the paper, and what is true in its place."""
    refuted = (each for each in audit if each.verdict == "refuted")
    report = _Report(audit, [audit[name] for each in refuted for name in (each.id, each.corrections[0])])
    covering = (
        [[name], [ids if isinstance(ids, str) else ", ".join(ids)]] for name, ids in notes.COVERAGE.items()
    )
    return [
        Heading(1, ["Errata"]),
        *report.findings(),
        Heading(2, ["Definitions"]),
        *report.definitions(),
        *report.sections(with_proofs=False),
        *_editorial(),
        Heading(2, ["Which claims cover what"]),
        Grid(("In the paper", "Claims"), list(covering), (0.2, 0.8)),
    ]


def own_claim(verdict: Verdict) -> list[Block]:
    """The verdict on a user's claim, with its proof."""
    return _plain(f"A claim checked by infogap {__version__}", [verdict])


def _plain(title: str, verdicts: Sequence[Verdict]) -> list[Block]:
    """For claims that have no prose: the steps are the proof."""
    blocks: list[Block] = [Heading(1, [title])]
    for number, each in enumerate(verdicts, 1):
        words = phrase if each.section else claims.as_typed
        blocks += [Theorem("Claim", number, each.id, words(each.title), list(claims.statement(each, {})))]
        blocks += [claims.outcome(each, with_kernel=False), *[Paragraph(words(each.note))] * bool(each.note)]
        blocks += [*claims.counterexample(each, claims.as_typed), *claims.steps(each)]
    return blocks


def _after_its_lemmas(audit: Audit, verdict: Verdict) -> list[Verdict]:
    return [*(audit[name] for name in verdict.lemmas if name in prose()["claims"]), verdict]


def _editorial() -> list[Block]:
    opening = "These come from reading the paper. They are not theorems, and no result depends on them."
    return [
        Heading(2, ["Editorial notes"]),
        *(Paragraph(phrase(each)) for each in (opening, *notes.EDITORIAL)),
    ]


class _Report:
    def __init__(self, audit: Audit, shown: Sequence[Verdict]) -> None:
        self.audit = audit
        self.shown = list({each.id: each for each in shown}.values())
        self.links = {each.id: Link(each.id, f"{_kind(each)} {n}") for n, each in enumerate(self.shown, 1)}
        self.defined: set[str] = set()

    def findings(self) -> Iterator[Block]:
        audit, entries = self.audit, prose()["claims"]
        ending = " Every refuted claim has a proved correction." * (audit.ok and not all(audit))
        sources = f"The paper is {notes.PAPER}. The slides are {notes.SLIDES}."
        yield Paragraph(
            [f"{sources} Every verdict here was computed by infogap {__version__}. {audit.tally}.{ending}"]
        )
        rows: list[list[Phrase]] = [
            [
                [*phrase(each.title), " (", self.links[each.id], ")"],
                [*phrase(entries[each.id]["instead"]), " (", self.links[each.corrections[0]], ")"],
            ]
            for each in self.shown
            if each.verdict == "refuted" and each.corrections
        ]
        if rows:
            yield Grid(("Fails as printed", "What is true instead"), rows, (0.42, 0.58))
        if unsettled := [[Code(each.id)] for each in (*audit, *audit.supporting) if each.reason]:
            yield Paragraph([Label("Not settled."), " ", *claims.joined(unsettled), "."])
        if audit.ok and _is_whole(audit):
            yield from self._passage(prose()["summary"])
        kernel = audit.kernel_summary or "Coq's kernel was not run for this page; verify --kernel runs it."
        yield Paragraph([Label("How it was checked."), " ", *phrase(prose()["method"]), f" {kernel}"])

    def definitions(self) -> Iterator[Block]:
        yield from self._passage(prose()["definitions"])

    def sections(self, *, with_proofs: bool) -> Iterator[Block]:
        # A lemma belongs to the section of the claim that it leads up to.
        titles, title = {}, ""
        for each in reversed(self.shown):
            titles[each.id] = title = each.section or title
        for title, group in groupby(enumerate(self.shown, 1), lambda pair: titles[pair[1].id]):
            yield Heading(2, [title or "Lemmas"])
            for number, verdict in group:
                yield from self._claim(number, verdict, with_proofs)

    def _claim(self, number: int, verdict: Verdict, with_proof: bool) -> Iterator[Block]:
        entry = prose()["claims"].get(verdict.id, {})
        yield from self._passage(entry.get("printed", ""), verdict, Label("As printed."))
        for name, gloss in prose()["abbreviations"].items():
            if name in verdict.stated_with and name not in self.defined:
                self.defined.add(name)
                yield from self._passage(gloss, verdict, Label("Definition."))
        yield Theorem(
            _kind(verdict),
            number,
            verdict.id,
            phrase(verdict.title),
            list(claims.statement(verdict, self.audit.printed)),
        )
        note = phrase(" ".join(entry.get("note", verdict.note).split()))
        if verdict.section or not verdict:
            yield claims.outcome(verdict, with_kernel=bool(self.audit.kernel_summary))
        if verdict.counterexample:
            yield from claims.counterexample(
                verdict, phrase, list(self._passage(entry.get("why", ""), verdict))
            )
            correction = self._reference(verdict.corrections[0]) if verdict.corrections else []
            yield Paragraph([*note, *([" The correction is ", *correction, "."] if correction else [])])
            return
        yield from [Paragraph(note)] if note else []
        if verdict and with_proof:
            yield Proof("Proof", list(self._passage(entry.get("proof", "See the appendix."), verdict)))

    def _passage(
        self, text: str, verdict: Verdict | None = None, label: Label | None = None
    ) -> Iterator[Block]:
        opening: list[Inline] = [label, " "] if label else []
        for piece in _pieces(text):
            if piece.startswith("{"):
                yield Display(self._formula(piece[1:-1], verdict))
            else:
                parts = re.split(r"\[\[(.*?)\]\]", " ".join(piece.split()))
                linked = (self._reference(part) if n % 2 else phrase(part) for n, part in enumerate(parts))
                yield Paragraph([*opening, *(each for part in linked for each in part)])
                opening = []

    def _reference(self, name: str) -> Phrase:
        return [self.links.get(name) or Code(name)]

    def _formula(self, reference: str, verdict: Verdict | None) -> Formula:
        kind, _, name = reference.partition(" ")
        if kind == "printed":
            return self.audit.printed[name]
        if kind == "step":
            assert verdict is not None
            return next(line.statement for line in verdict.steps if line.name == name)
        if kind == "meaning":
            return self.audit.definitions[name][1]
        return _equation(*self.audit.definitions[name])

    def verdicts(self) -> Grid:
        rows: list[list[Phrase]] = [
            [
                [self.links[each.id]],
                [Code(each.id)],
                [Status(each.verdict)],
                [each.kernel],
                phrase(each.title),
            ]
            for each in self.audit
        ]
        return Grid(("", "Claim", "Verdict", "Coq", ""), rows, (0.13, 0.34, 0.1, 0.12, 0.31))

    def detail(self) -> Iterator[Block]:
        audit = self.audit
        yield from self._passage(prose()["appendix"])
        everything = Audit((*audit, *audit.supporting), (), audit.definitions)
        rows = [[[name], [body]] for name, body in everything.definitions_used()]
        yield Grid(("Name", "Stands for"), rows, (0.4, 0.6))
        for name in dict.fromkeys(name for each in everything for name in (*each.lemmas, each.id)):
            if (verdict := audit[name]).steps:
                link = self.links.get(name)
                yield Heading(
                    3, [Code(name), *([" (", link, ")"] if link else [": ", *phrase(verdict.title)])]
                )
                yield from () if link else claims.statement(verdict, self.audit.printed)
                yield from claims.steps(verdict)


def _pieces(text: str) -> list[str]:
    """Paragraphs, and the lines that name a formula to display."""
    return [piece.strip() for piece in re.split(r"\n\n|(?m:^(\{.*\})$)", text) if piece and piece.strip()]


def _is_whole(audit: Audit) -> bool:
    """Whether it has every claim of which the summary speaks."""
    covering = (ids for ids in notes.COVERAGE.values() if not isinstance(ids, str))
    return {"success"}.union(*covering) <= {each.id for each in audit}


def _kind(verdict: Verdict) -> str:
    return "Lemma" if not verdict.section else "Theorem" if verdict else "Claim"


def _equation(name: Formula, body: Formula) -> Formula:
    return Formula(f"{name.text} = {body.text}", f"{name.latex} = {body.latex}")
