"""One claim in a report: its statement, its verdict, its counterexample, and the steps that were checked."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from infogap.proofs.checker.verdicts import CHECKED, NOT_COVERED, NOT_RUN, REJECTED, Formula, Verdict
from infogap.reports.blocks import (
    Block,
    Code,
    Display,
    Grid,
    Inline,
    Label,
    Paragraph,
    Phrase,
    Proof,
    Status,
)

_KERNEL = {
    NOT_RUN: "The kernel check was not run.",
    CHECKED: "Coq's kernel checked it in this run.",
    NOT_COVERED: "The kernel check does not cover it.",
    REJECTED: "Coq's kernel did not confirm it.",
}
_LONG = 60  # characters; a longer hypothesis is displayed

Words = Callable[[str], Phrase]  # `phrase` for our own sentences; a user's are left as they are


def as_typed(text: str) -> Phrase:
    return [text]


def joined(items: Sequence[Phrase], joint: str = ", ") -> list[Inline]:
    return [part for item in items for part in (joint, *item)][1:]


def statement(verdict: Verdict, named: Mapping[str, Formula]) -> Iterator[Block]:
    """Where it assumes most of H, it has the names of those parts, which are among the `named` formulas."""
    given = list(verdict.hypotheses.values())
    of_h = {name: formula for name, formula in named.items() if name.startswith("H")}
    assumed = [name for name, formula in of_h.items() if formula in given]
    short: list[Phrase] = []
    if len(assumed) > len(of_h) / 2:
        left_out = " and ".join(name for name in of_h if name not in assumed)
        short.append([f"H without {left_out}" if left_out else "H"])
        given = [each for each in given if each not in of_h.values()]
    short += [[each] for each in given if len(each.text) <= _LONG]
    long = [Display(each) for each in given if len(each.text) > _LONG]
    if long:
        yield Paragraph(["Assume ", *joined(short, "; "), "; and" if short else ""])
        yield from long
        yield Paragraph(["Then"])
    elif short:
        yield Paragraph(["Assume ", *joined(short, "; "), ". Then"])
    if verdict.goal:
        yield Display(verdict.goal)


def outcome(verdict: Verdict, *, with_kernel: bool) -> Paragraph:
    how = f", by {verdict.method}" if verdict else f": {verdict.reason}" if verdict.reason else ""
    kernel = f" {_KERNEL[verdict.kernel]}" if with_kernel else ""
    return Paragraph([Code(verdict.id), " is ", Status(verdict.verdict), f"{how}.{kernel}"], is_quiet=True)


def counterexample(verdict: Verdict, words: Words, explanation: Sequence[Block] = ()) -> Iterator[Block]:
    if found := verdict.counterexample:
        opening = "Take " if verdict.goal else ""
        findings = (Paragraph([Label("In ball arithmetic."), " ", *words(each)]) for each in found.findings)
        yield Proof("Counterexample", [Paragraph(words(f"{opening}{found}.")), *explanation, *findings])


def steps(verdict: Verdict) -> Iterator[Block]:
    rows: list[list[Phrase]] = [
        [[line.name], [kept], [line.reason]]
        for line in verdict.steps
        if (kept := _informative(line.statement))
    ]
    rows += [[["variant"], [formula], ["refuted"]] for formula in verdict.wrong]
    if rows:
        yield Grid(("Step", "Establishes", "By"), rows, (0.15, 0.63, 0.22))


def _informative(formula: Formula) -> Formula | None:
    """Without the equations whose two sides sympy has already made the same."""
    parts = formula.parts or (formula,)
    kept = tuple(part for part in parts if not re.fullmatch(r"(.+) = \1", part.text))
    if kept == parts or not kept:
        return formula if kept else None
    return Formula(
        " and ".join(part.text for part in kept), r" \text{ and } ".join(part.latex for part in kept), kept
    )
