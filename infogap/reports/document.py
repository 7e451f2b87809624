"""What a report says, as blocks that each format lays out in its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from infogap.proofs.checker.verdicts import Audit, Formula, Verdict
from infogap.proofs.paper import notes
from infogap.version import __version__


@dataclass(frozen=True)
class Link:
    """The id of a claim that has a heading of its own."""

    id: str


@dataclass(frozen=True)
class Status:
    verdict: str


@dataclass(frozen=True)
class Aside:
    """Quieter text, on a line of its own."""

    text: str


Inline = str | Formula | Link | Status | Aside
Phrase = Sequence[Inline]
Rows = list[list[Phrase]]


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    parts: Phrase


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[Phrase]]
    shares: Sequence[float]  # of the width of the page


Block = Heading | Paragraph | Grid


def full_report(audit: Audit) -> list[Block]:
    blocks = [Heading(1, "An audit of robust classification under uncertain priors"), *_opening(audit)]
    blocks += [Heading(2, "Verdicts"), *_verdicts(audit)]
    if definitions := Audit((*audit, *audit.supporting), (), audit.definitions).definitions_used():
        rows = [[[name], [body]] for name, body in definitions]
        blocks += [
            Heading(2, "Notation"),
            Paragraph([notes.NOTATION]),
            Grid(("Name", "Stands for"), rows, (0.2, 0.8)),
        ]
    for section, verdicts in (*_by_section(audit.claims), ("What these rest on", list(audit.supporting))):
        blocks += [Heading(2, section or "Lemmas")] if verdicts else []
        blocks += [block for each in verdicts for block in _claim(each, proof=True)]
    return [*blocks, *_editorial()]


def own_claim(verdict: Verdict) -> list[Block]:
    """The verdict on a user's claim, with its proof."""
    _, *body = _claim(verdict, proof=True)
    return [Heading(1, f"A claim checked by infogap {__version__}"), *body]


def errata(audit: Audit) -> list[Block]:
    """What is wrong in the paper, and what is true in its place."""
    blocks = [Heading(1, "Errata"), *_opening(audit), Paragraph([notes.NOTATION])]
    refuted = [each for each in audit if each.verdict == "refuted"]
    rows: Rows = [[[Link(each.id)], [each.title], _links(each.corrections[:1])] for each in refuted]
    blocks += [Grid(("Refuted", "Statement", "Correction"), rows, (0.25, 0.45, 0.3))]
    shown = []
    for each in refuted:
        blocks.append(Heading(2, each.title))
        for verdict in (each, *(audit[name] for name in each.corrections)):
            blocks += _claim(verdict, proof=False)
            shown.append(verdict)
    definitions = [
        [[name], [body]] for name, body in Audit(tuple(shown), (), audit.definitions).definitions_used()
    ]
    coverage = [
        [[name], [claims if isinstance(claims, str) else ", ".join(claims)]]
        for name, claims in notes.COVERAGE.items()
    ]
    return [
        *blocks,
        *_editorial(),
        Heading(2, "Abbreviations"),
        Grid(("Name", "Stands for"), definitions, (0.2, 0.8)),
        Heading(2, "Which claims cover what"),
        Grid(("In the paper", "Claims"), coverage, (0.2, 0.8)),
    ]


def _by_section(verdicts: Sequence[Verdict]) -> list[tuple[str, list[Verdict]]]:
    return [(section, list(group)) for section, group in groupby(verdicts, lambda each: each.section)]


def _opening(audit: Audit) -> list[Block]:
    sources = f"The paper is {notes.PAPER}. The slides are {notes.SLIDES}."
    ending = (
        " Every refuted claim has a proved correction."
        if audit.ok and any(not each for each in audit)
        else ""
    )
    return [
        Paragraph(
            [f"{sources} Every verdict here was computed by infogap {__version__}. {audit.tally}.{ending}"]
        ),
        Paragraph([notes.HYPOTHESIS_H]),
    ]


def _editorial() -> list[Block]:
    rows = [[[str(number)], [note]] for number, note in enumerate(notes.EDITORIAL, 1)]
    return [
        Heading(2, "Editorial notes"),
        Paragraph(
            ["These come from reading the paper. They are not theorems, and no result depends on them."]
        ),
        Grid(("", "Note"), rows, (0.05, 0.95)),
    ]


def _verdicts(audit: Audit) -> Iterator[Block]:
    for section, verdicts in _by_section(audit.claims):
        rows: Rows = [[[Link(each.id)], [Status(each.verdict)], [each.title]] for each in verdicts]
        yield Grid((section or "Lemmas", "", ""), rows, (0.36, 0.12, 0.52))


def _links(ids: Sequence[str]) -> Phrase:
    return [part for name in ids for part in (", ", Link(name))][1:]


def _claim(verdict: Verdict, *, proof: bool) -> Iterator[Block]:
    yield Heading(3, verdict.id, verdict.id)
    by = f", by {verdict.method}" if verdict else ""
    yield Paragraph(
        [f"{verdict.title}: ", Status(verdict.verdict), f"{by}. {verdict.note or verdict.reason}".rstrip()]
    )
    rows: Rows = [[[f"given {name}"], [formula]] for name, formula in verdict.hypotheses.items()]
    rows += [[["goal"], [verdict.goal]]] if verdict.goal else []
    if rows:
        yield Grid(("Statement", ""), rows, (0.2, 0.8))
    if proof and verdict.steps:
        steps: Rows = [[[line.name], [line.statement, Aside(f"by {line.reason}")]] for line in verdict.steps]
        steps += [[["wrong variant"], [formula, Aside("refuted")]] for formula in verdict.wrong]
        yield Grid(("Proof", ""), steps, (0.2, 0.8))
    if found := verdict.counterexample:
        yield Paragraph([f"{'Counterexample, evaluated exactly' if verdict.goal else 'Why'}: {found}."])
        yield from (Paragraph([f"In balls: {finding}"]) for finding in found.findings)
    if verdict.corrections:
        yield Paragraph(["Corrected by ", *_links(verdict.corrections), "."])
    if proof and verdict.lemmas:
        yield Paragraph(["It rests on ", *_links(verdict.lemmas), "."])
    if verdict.facts:
        yield Paragraph([f"Facts of analysis cited: {'; '.join(verdict.facts)}."])
