"""A fit as text and as JSON."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from infogap.cli.answers import answer_json, doubts_of, print_answer, title_of
from infogap.cli.output import console
from infogap.cli.rows import print_columns, print_reservations, skipped_json
from infogap.errors import quoted

if TYPE_CHECKING:
    from infogap.data.cutoffs import Cutoff, Rates
    from infogap.data.fitting import Fit, Ranking

_COLUMNS = ("", "sensitivity", "specificity", "PPV", "NPV", "error", "worst error")


def print_report(fit: "Fit", demands: Sequence[str], commands: Mapping[str, str]) -> None:
    """`demands` are as they were typed."""
    from infogap.numeric.answers import Robust, tie_note, verdict

    out, typed = console(), iter(demands)
    for number, ranking in enumerate(fit.rankings, 1):
        _print_ranking(number, ranking)
    for line in _setting(fit):
        out.print(line)
    out.print()
    for cutoff in fit.cutoffs:
        answer = cutoff.answer
        if isinstance(answer, Robust):
            print_answer(f"Demand {next(typed)}", answer, f"{verdict(answer)} {tie_note(answer)}")
        else:
            print_answer(title_of(cutoff.name, is_stepped=answer.is_worst), answer, tie_note(answer))
        _print_rates(cutoff, has_model=not fit.is_empirical)
    out.print(_standing(fit), style="yellow")
    print_reservations(fit.skipped, fit.warnings)
    for purpose, command in commands.items():
        out.print(f"\n{purpose}:")
        out.print(command, style="bold", soft_wrap=True)


def _print_ranking(number: int, ranking: "Ranking") -> None:
    out = console()
    out.print(
        f"Class {number}: {quoted(ranking.label)}, {ranking.size:,} value{'s' * (ranking.size > 1)} "
        f"from {ranking.low:.10g} to {ranking.high:.10g}, median {ranking.median:.10g}",
        style="bold",
        soft_wrap=True,
    )
    if not ranking.candidates:
        return
    best = ranking.candidates[0]
    rows = [
        (one.distribution, f"{one.aic:.1f}", f"{one.aic - best.aic:.1f}", f"{one.ks:.4f}")
        for one in ranking.candidates
    ]
    print_columns(("distribution", "AIC", "excess", "KS distance"), rows, right=(1, 2, 3))
    for reason in dict.fromkeys(ranking.unfitted.values()):
        names = ", ".join(name for name, why in ranking.unfitted.items() if why == reason)
        out.print(f"  Not {names}: {reason}.", style="dim", soft_wrap=True)
    out.print()


def _setting(fit: "Fit") -> list[str]:
    first, second = (quoted(ranking.label) for ranking in fit.rankings)
    prior, weights = float(fit.question.prior), [f"{float(weight):g}" for weight in fit.question.weights]
    share = fit.rankings[0].size / sum(ranking.size for ranking in fit.rankings)
    source = (
        "its share of the rows" if math.isclose(prior, share) else f"though it is {share:.4g} of the rows"
    )
    above, below = (first, second) if fit.rule == "reversed" else (second, first)
    how = "Estimated by maximum likelihood and ranked by AIC"
    return [
        f"{'The classes are the data as they are' if fit.is_empirical else how}; "
        f"the marker's AUC is {fit.auc:.3f}.",
        f"The prior of {first} is {prior:.4g}, {source}, so the prevalence of {second} is {1 - prior:.4g}.",
        f"A value above the threshold is called {above}, and one at or below it {below}.",
        f"An error has the weights {weights[0]} for a missed {first} and {weights[1]} for a missed {second}.",
        f"Sensitivity is of {second}, and specificity of {first}.",
        "PPV, NPV and error are at this prior, and the worst error is over all priors.",
    ]


def _print_rates(cutoff: "Cutoff", has_model: bool) -> None:
    sources = {"model": has_model and cutoff.model, "data": cutoff.data, "out of bag": cutoff.out_of_bag}
    rows = [
        (name, *("-" if math.isnan(rate) else f"{rate:#.4g}" for rate in vars(rates).values()))
        for name, rates in sources.items()
        if rates
    ]
    if rows:
        print_columns(_COLUMNS, rows, right=range(1, len(_COLUMNS)))
    for name, ends in (("threshold", cutoff.threshold_interval), ("error", cutoff.error_interval)):
        if ends:
            low, high = (_end(end, 6 if name == "threshold" else 4, ends) for end in ends)
            console().print(f"  95% interval of the {name}: {low} to {high}", soft_wrap=True)
    if rows or cutoff.threshold_interval:
        console().print()


def _end(end: float, digits: int, ends: tuple[float, float]) -> str:
    """With more digits if the interval is narrow for its place."""
    while digits < 17 and ends[0] != ends[1] and len({f"{each:.{digits - 1}g}" for each in ends}) == 1:
        digits += 1
    return f"{end:.{digits}g}"


def _standing(fit: "Fit") -> str:
    doubts = dict.fromkeys(doubt for cutoff in fit.cutoffs for doubt in cutoff.answer.doubts[1:])
    head = f"Not certified: {'; '.join(['these are estimates from a sample', *doubts])}."
    if plan := fit.bootstrap:
        return f"{head} The bootstrap took {plan.resamples:,} resamples, with the seed {plan.seed}."
    return f"{head} The data that chose a threshold flatter it; --bootstrap 1000 shows by how much."


def document(fit: "Fit", commands: Mapping[str, str]) -> dict[str, Any]:
    from infogap.data.cutoffs import ESTIMATED

    found = [(cutoff.name, _cutoff_json(cutoff, fit.bootstrap is not None)) for cutoff in fit.cutoffs]
    doubts = doubts_of(cutoff.answer for cutoff in fit.cutoffs)
    return {
        "class1": fit.class1 if isinstance(fit.class1, str) else None,
        "class2": fit.class2 if isinstance(fit.class2, str) else None,
        "prior": fit.prior,
        "weights": [_text(float(weight)) for weight in fit.question.weights],
        "rule": fit.rule,
        "axis": fit.axis,
        "bayes": None,
        "limiting": None,
        **{name: fields for name, fields in found if name != "demand"},
        "demands": [fields for name, fields in found if name == "demand"],
        "bootstrap": fit.bootstrap and {name: str(count) for name, count in vars(fit.bootstrap).items()},
        "certified": False,
        "doubts": list(dict.fromkeys([ESTIMATED, *doubts])),
        "auc": f"{fit.auc:.10g}",
        "rankings": list(map(_ranking_json, fit.rankings)),
        "skipped": skipped_json(fit.skipped),
        "warnings": fit.warnings,
        "commands": [{"purpose": purpose, "command": command} for purpose, command in commands.items()],
    }


def _ranking_json(ranking: "Ranking") -> dict[str, Any]:
    return {
        "label": ranking.label,
        "size": str(ranking.size),
        **{name: repr(getattr(ranking, name)) for name in ("low", "median", "high")},
        "candidates": [
            {name: f"{item:.10g}" if isinstance(item, float) else item for name, item in vars(one).items()}
            for one in ranking.candidates
        ],
        "unfitted": ranking.unfitted,
    }


def _cutoff_json(cutoff: "Cutoff", is_resampled: bool) -> dict[str, Any]:
    fields = {
        **({} if cutoff.demand is None else {"demand": _text(float(cutoff.demand))}),
        **answer_json(cutoff.answer),
        "error_on_data": _text(cutoff.error_on_data),
        "model": _rates_json(cutoff.model),
        "data": _rates_json(cutoff.data),
    }
    del fields["enclosures"]  # they would pass for bounds on the truth
    if is_resampled:
        for name in ("threshold_interval", "error_interval"):
            fields[name] = (ends := getattr(cutoff, name)) and list(map(repr, ends))
        fields["out_of_bag"] = _rates_json(cutoff.out_of_bag)
        fields["infeasible_share"] = _text(cutoff.infeasible_share)
    return fields


def _rates_json(rates: "Rates | None") -> dict[str, str | None] | None:
    return None if rates is None else {name: _text(rate) for name, rate in vars(rates).items()}


def _text(number: float | None) -> str | None:
    return None if number is None or math.isnan(number) else f"{number:.15g}"
