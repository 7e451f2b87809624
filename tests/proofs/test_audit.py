"""The verdicts on the paper, and what the command makes of them."""

import ast
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from sympy import Integral

from infogap.core.language.aggregates import Supremum
from infogap.core.language.logic import Both, HasSlope, expanded, names
from infogap.proofs.paper import notes, printed
from infogap.proofs.paper.catalogue import CLAIMS
from infogap.proofs.paper.classes import K
from infogap.proofs.paper.vocabulary import theta_l

REFUTED = {"eq5-edge", "eq10-2", "prop2", "prop3", "prop4", "bayes-zero-robustness", "remark"}
PROVED = """worst-case eq5 eq5-corrected eq12 eq12-mirrored eq13 eq13-mirrored eq14 eq15 eq16 eq17 eq18
    prop4-stationary prop4-stationary-mirrored prop4-corrected eq10-1 eq10-2-corrected prop2-corrected
    prop3-corrected thresholds-differ remark-corrected success bayes-rule randomisation linear-discriminant
    quadratic-discriminant minimum-risk tumour loss-rescaling zero-one-loss reject"""


def test_verdicts(audit):
    assert {each.id for each in audit if each.verdict == "refuted"} == REFUTED
    assert {each.id for each in audit if each.verdict == "proved"} >= set(PROVED.split())
    assert all(audit.supporting)
    assert audit.ok


def test_every_numbered_item_has_a_claim_or_is_a_definition(audit):
    items = [f"Eq. {n}" for n in range(1, 19) if n != 9] + [f"Prop. {n}" for n in range(1, 5)]
    assert sorted(notes.COVERAGE) == sorted(items)
    for claims in notes.COVERAGE.values():
        assert claims == notes.DEFINITION or set(claims) <= {each.id for each in audit}


def test_the_printed_identities_are_proved_by_simplification(audit):
    for name in "worst-case eq5 eq12 eq13 eq14 eq15 eq16 eq17 eq18 prop4-stationary".split():  # noqa: SIM905
        verdict = audit[name]
        assert "sympy simplification" in verdict.method
        assert any(line.reason.startswith("sympy") for line in verdict.steps)


def test_every_proof_refutes_a_wrong_variant(audit):
    assert [each.id for each in audit if each and not each.wrong] == []


def test_a_verdict_lists_what_it_rests_on(audit):
    verdict = audit["prop3-corrected"]
    assert {"mlr", "densities"} <= set(verdict.hypotheses)
    assert {"eq16", "eq18"} <= set(verdict.lemmas)
    assert {"intermediate value theorem", "Fermat's condition", "limits of a cdf"} <= set(verdict.facts)


def test_the_statements_say_what_their_titles_say():
    def stated(name):
        return expanded(Both(CLAIMS[name].goal, *CLAIMS[name].hypotheses.values()))

    for name in ("eq5", "eq5-corrected", "eq12", "eq13", "prop2-corrected", "prop3-corrected", "prop4"):
        assert stated(name).has(Supremum), name
    for name in ("eq13", "eq13-mirrored", "eq14", "eq15"):
        assert stated(name).has(HasSlope) and stated(name).has(Integral), name
    for name in (name for name in CLAIMS if name.endswith("-corrected")):
        assert theta_l not in names(stated(name)), name
    for name in ("bayes-rule", "minimum-risk", "reject", "k-worst-risk", "k-concave", "k-least-favourable"):
        assert K in names(stated(name)), name


def test_the_normal_counterexamples_have_the_known_values(audit):
    assert "0.59106311183132306" in audit["prop4"].counterexample.findings[0]
    assert "-0.13413691333810250" in audit["prop4"].counterexample.findings[0]
    assert "1.2242142633398780" in audit["prop4"].counterexample.findings[1]
    assert "0.1878524180" in audit["prop3"].counterexample.findings[0]


def test_a_refutation_needs_a_proved_correction(audit):
    claims = (replace(each, verdict="undecided") if each.id == "remark-corrected" else each for each in audit)
    broken = replace(audit, claims=tuple(claims))
    assert [each.id for each in broken.uncorrected] == ["remark"]
    assert not broken.ok


def test_the_printed_formulas_import_nothing_of_ours():
    nodes = list(ast.walk(ast.parse(Path(printed.__file__).read_text(encoding="utf-8"))))
    assert {node.module for node in nodes if isinstance(node, ast.ImportFrom)} == {"sympy"}
    assert not any(isinstance(node, ast.Import) for node in nodes)


def test_the_errata_page_is_current(audit):
    generator = runpy.run_path(str(Path(__file__).parents[2] / "docs/generate/errata.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["render"](audit)


def test_the_table_fits_80_columns(cli, audit, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("infogap.api.proving.verify", lambda *_, **__: audit)
    run = cli("verify")
    assert run.status == 0
    assert max(len(line.replace("α̂", "α")) for line in run.out.splitlines()) <= 80
    assert all(each.id in run.out for each in audit)


def test_json(cli):
    run = cli("verify", "eq5-edge", "eq18", "--json")
    edge, eq18 = run.json["claims"]
    assert run.status == 0
    assert (edge["verdict"], edge["counterexample"]["εc"]) == ("refuted", "9/50")
    assert {"id", "verdict", "method", "hypotheses", "lemmas", "counterexample"} <= set(eq18)


def test_one_proof_is_shown_step_by_step(cli):
    run = cli("verify", "eq17")
    assert all(step.name in run.out for step in CLAIMS["eq17"].steps)
    assert "Fermat's condition" in run.out


def test_claims_out_of_time_are_undecided_and_the_rest_still_run(cli):
    run = cli("verify", "eq5", "tumour", "--timeout", "1e-9", "--json")
    assert run.status == 3
    assert [claim["verdict"] for claim in run.json["claims"]] == ["undecided"] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["prop5"], "did you mean"),
        (["--report", "audit.pdf"], ".md, .tex or .html"),
        (["--report", "no/such/folder/audit.md"], "no folder"),
        (["--timeout", "0"], "positive"),
        (["--prior", "0.5"], "--pair"),
        (["--kernel", "--pair", "normal(0, 1)", "normal(1, 1)"], "not a pair"),
        (["--coq", __file__], "not a folder"),
        (["eq5", "--pair", "normal(0, 1)", "normal(1, 1)"], "not both"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("verify", *arguments)
    assert run.status == 2
    assert cause in run.err
