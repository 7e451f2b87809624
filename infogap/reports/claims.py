"""One claim in a report: its statement, its verdict, its counterexample, and the steps that were checked."""

from collections.abc import Callable, Iterator, Sequence

from infogap.proofs.checker.verdicts import CHECKED, NOT_COVERED, NOT_RUN, REJECTED, Formula, Verdict
from infogap.proofs.paper import notes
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
    phrase,
)

_KERNEL = {
    NOT_RUN: "The kernel check was not run.",
    CHECKED: "Coq's kernel checked it in this run.",
    NOT_COVERED: "The kernel check does not cover it.",
    REJECTED: "Coq's kernel did not confirm it.",
}
_LONG = 70  # characters; a longer hypothesis is displayed

Words = Callable[[str], Phrase]  # `phrase` for our own sentences; a user's are left as they are


def as_typed(text: str) -> Phrase:
    return [text]


def joined(items: Sequence[Phrase], joint: str = ", ") -> list[Inline]:
    return [part for item in items for part in (joint, *item)][1:]


def statement(verdict: Verdict) -> Iterator[Block]:
    given = dict(verdict.hypotheses)
    short: list[Phrase] = []
    if set(notes.H) <= set(given) | {"mlr"}:
        short.append(["H"] if "mlr" in given else phrase("H, but not that p2/p1 rises"))
        given = {name: each for name, each in given.items() if name not in notes.H}
    short += [[each] for each in given.values() if len(each.text) <= _LONG]
    long = [Display(each) for each in given.values() if len(each.text) > _LONG]
    if long:
        yield Paragraph(["Assume ", *joined(short, "; "), "; and" if short else ""])
        yield from (*long, Paragraph(["Then"]))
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
        yield Grid(("Step", "Establishes", "By"), rows, (0.13, 0.65, 0.22))


def _informative(formula: Formula) -> Formula | None:
    """Without the equations whose two sides sympy has already made the same."""
    kept = [
        part
        for part in formula.parts or [formula]
        if len(set(part.text.split(" = "))) > 1 or " = " not in part.text
    ]
    if len(kept) == len(formula.parts or [formula]):
        return formula
    return (
        Formula(
            " and ".join(each.text for each in kept),
            r" \text{ and } ".join(each.latex for each in kept),
            tuple(kept),
        )
        if kept
        else None
    )
