"""What `verify` writes, checked by other programs."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import cvc5
import pytest

from infogap import reports
from infogap.core.language.mathematics import spans
from infogap.proofs.checker.verdicts import Audit, Counterexample, Verdict
from infogap.reports.blocks import Theorem
from infogap.reports.document import full_report, prose

_BUDGET = "2000000"  # in cvc5's own units of work, so that a slow machine gives the same answers


def second_opinion(script):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit-per", _BUDGET)
    solver.setOption("tlimit-per", "60000")  # it does not count all its work
    parser = cvc5.InputParser(solver)
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6, re.sub(r"\(set-info :status \w+\)", "", script), "step"
    )
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


def test_cvc5_confirms_every_exported_step(audit, tmp_path):
    reports.write_scripts(audit, tmp_path / "smt")
    files = sorted((tmp_path / "smt").iterdir())
    assert {"eq5.cases.smt2", "eq16.wrong.smt2"} <= {path.name for path in files}
    for script, name in {path.read_text(): path.name for path in files}.items():
        assert "(set-logic " in script
        assert f"(set-info :status {second_opinion(script)})" in script, name


def test_html_is_self_contained(audit, tmp_path):
    reports.write_report(audit, tmp_path / "audit.html")
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])
    assert not re.search(r"<script|<link|src=|url\(", page)
    assert {link.get("href")[1:] for link in body.iter("a")} <= {
        heading.get("id") for heading in body.iter("section")
    }
    assert "\\" not in "".join(body.itertext())
    assert page.count("<math") > 1000


def test_each_claim_has_a_proof_in_sentences_after_all_that_it_uses(audit):
    seen = set()
    for block in full_report(audit):
        if isinstance(block, Theorem):
            entry = prose()["claims"][block.id]
            assert (
                set(re.findall(r"\[\[(.*?)\]\]", entry["why" if block.kind == "Claim" else "proof"])) <= seen
            )
            seen.add(block.id)
    assert seen == set(prose()["claims"]) >= {each.id for each in audit}


def test_the_report_reads_as_a_paper(audit, tmp_path):
    for suffix in (".md", ".tex"):
        reports.write_report(audit, tmp_path / f"audit{suffix}")
    text, source = ((tmp_path / f"audit{suffix}").read_text(encoding="utf-8") for suffix in (".md", ".tex"))
    assert audit.printed["eq5"].text in text[: text.index("Eq. 5 is Eq. 3")]
    assert not re.search(r"`(.+) = \1`", text)
    assert not re.search(r"\$\\[a-z]+\$\w", source)
    assert source.index(r"\end{proof}") < source.index(r"\appendix") < source.index("variant &")
    assert r"\begin{theorem}" in source and r"\begin{lemma}" in source


@pytest.mark.parametrize("ids", [["prop4"], ["slopes"], ["eq13", "--timeout", "1e-9"]])
def test_part_of_the_audit_makes_a_report(cli, ids, tmp_path):
    cli("verify", *ids, "--report", tmp_path / "part.html")
    assert f'id="{ids[0]}"' in (tmp_path / "part.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sentence", "formulas"),
    [
        ("Eq. 5 at εc = max(ε1, ε2), as Z3 says", ["εc = max(ε1, ε2)"]),
        ("A rule in Appendix B has a prior Q (or θrs).", ["Q", "θrs"]),
        (r"x = \input{y} and 0-1 loss", ["x ="]),
    ],
)
def test_only_formulas_are_set_as_mathematics(sentence, formulas):
    found = spans(sentence)
    assert [span.text for span in found if span.latex] == formulas
    assert "".join(span.text for span in found) == sentence


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(audit, tmp_path):
    reports.write_report(audit, tmp_path / "audit.tex")
    assert "(U+" not in (tmp_path / "audit.tex").read_text()
    command = ["pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "audit.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("suffix", [".md", ".tex", ".html"])
def test_text_stays_text(suffix, tmp_path):
    verdict = Verdict("mlr", "refuted", counterexample=Counterexample({}, r"<b>\input{x}"))
    path = tmp_path / f"audit{suffix}"
    reports.write_report(Audit((verdict,)), path)
    assert r"<b>\input{x}" not in path.read_text(encoding="utf-8")
