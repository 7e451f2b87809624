"""The parts of a report, which each format lays out in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from infogap.core.language.mathematics import spans
from infogap.proofs.checker.verdicts import Formula


@dataclass(frozen=True)
class Link:
    """To the `Theorem` of a claim."""

    id: str
    text: str


@dataclass(frozen=True)
class Status:
    verdict: str


@dataclass(frozen=True)
class Label:
    """The words that open a paragraph."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Mathematics:
    """A formula within a sentence, whose text reads well as it is."""

    text: str
    latex: str


Inline = str | Formula | Mathematics | Link | Status | Label | Code
Phrase = Sequence[Inline]


def phrase(sentence: str) -> list[Inline]:
    """One of our own sentences, with its mathematics picked out."""
    return [Mathematics(*span) if span.latex else span.text for span in spans(sentence)]


@dataclass(frozen=True)
class Heading:
    level: int  # 1 is the title
    parts: Phrase
    is_appendix: bool = False
    starts_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    parts: Phrase
    is_quiet: bool = False


@dataclass(frozen=True)
class Display:
    formula: Formula


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[Phrase]]
    shares: Sequence[float]  # of the width of the page


@dataclass(frozen=True)
class Theorem:
    kind: str  # Theorem, Lemma or Claim
    number: int
    id: str
    title: Phrase
    body: Sequence["Block"]


@dataclass(frozen=True)
class Proof:
    name: str  # Proof or Counterexample
    body: Sequence["Block"]


Block = Heading | Paragraph | Display | Grid | Theorem | Proof
