"""The kernel check can fail. Tests marked `kernel` need Coq."""

import pickle
import subprocess
import sys

import pytest
from sympy import Symbol

from infogap.core.language.aggregates import summed
from infogap.core.language.logic import equal, ordered
from infogap.errors import OutOfTime
from infogap.proofs.audit import coq_project
from infogap.proofs.checker.claims import Claim
from infogap.proofs.kernel import gate
from infogap.proofs.kernel.notation import NotStated
from infogap.proofs.kernel.statements import statements_file
from infogap.proofs.paper.classes import K, j
from infogap.proofs.paper.supremum import ALPHA_HAT
from infogap.proofs.paper.vocabulary import a

STATEMENT = "Require Export Reals.\nDefinition claim_statement : Prop := (forall x : R, 0 <= x * x)%R.\n"
OPENING = "Theorem claim_holds : claim_statement.\n"
CHEATS = {
    "admitted": (f"{OPENING}Admitted.", "assume Audit.claim_holds"),
    "axiom with a standard name": (
        f"Module Classical_Prop. Axiom classic : False. End Classical_Prop.\n{OPENING}"
        "Proof. destruct Classical_Prop.classic. Qed.",
        "assume Audit.Classical_Prop.classic",
    ),
    "shadowed statement": (f"Definition claim_statement := True.\n{OPENING}Proof. exact I. Qed.", "Gate.v"),
    "section hypothesis": (
        f"Section Given. Hypothesis given : False.\n{OPENING}Proof. destruct given. Qed. End Given.",
        "Gate.v",
    ),
    "guard checking off": (
        "Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n. Set Guard Checking.\n"
        f"{OPENING}Proof. destruct (loop O). Qed.",
        "assumed to be guarded",
    ),
}
# In a new process, since the claims are built once.
MUTATED = """
import pickle, sys
from infogap.derive.paper import decisions, formulas
right = {function}
{function} = lambda *arguments: {changed}
from infogap.proofs import jobs
pickle.dump(jobs.coq_project(), sys.stdout.buffer)
"""


def small_project(proof):
    sources = {"Statements.v": STATEMENT, "Audit.v": f"Require Import Infogap.Statements.\n{proof}\n"}
    return gate.Project(sources, (gate.Theorem("claim_holds", "claim_statement"),), {})


@pytest.mark.kernel
def test_an_honest_proof_passes():
    assert gate.check(small_project(f"{OPENING}Proof. exact Rle_0_sqr. Qed."), 60) is None


@pytest.mark.kernel
@pytest.mark.parametrize("cheat", CHEATS)
def test_the_gate_rejects_what_coqc_accepts(cheat):
    proof, cause = CHEATS[cheat]
    with pytest.raises(gate.Rejected, match=cause):
        gate.check(small_project(proof), 60)


@pytest.mark.kernel
def test_a_proof_that_never_ends_is_stopped():
    with pytest.raises(OutOfTime, match=r"Audit\.v"):
        gate.check(small_project(f"{OPENING}Proof. repeat (pose proof I). Qed."), 5)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("function", "changed", "file"),
    [
        ("formulas.worst_error", "right(*arguments) / 2", "Supremum"),
        ("formulas.stationarity", "7 * right(*arguments)", "Stationarity"),
        ("decisions.reject_band", "right(*arguments)[::-1]", "Rejection"),
    ],
)
def test_changing_a_derived_formula_breaks_the_build(function, changed, file):
    code = MUTATED.format(function=function, changed=changed)
    project = pickle.loads(
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    )
    with pytest.raises(gate.Rejected, match=f"rejects {file}"):
        gate.check(project, 60)


@pytest.mark.kernel
def test_the_written_project_builds_with_coq_makefile(cli, tmp_path):
    assert cli("verify", "tumour", "--coq", tmp_path).status == 0
    for command in (["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], ["make", "-j2"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "Audit.vo").exists()


def test_the_project_has_the_verdict_of_every_claim_but_the_two_about_matrices(audit):
    expected = {each.id: each.verdict for each in audit if not each.id.endswith("-discriminant")}
    project = coq_project()
    assert project.verdicts == expected
    assert "Theorem prop4_fails : ~ prop4_statement." in project.sources["Audit.v"]
    assert "Theorem eq13_witness : eq13_possible." in project.sources["Audit.v"]


def test_a_statement_says_where_it_is_defined():
    stated = coq_project().sources["Statements.v"]
    assert "(* defined *) q2 <> 0 /\\" in stated and "RInt_gen" not in stated.replace("is_RInt_gen", "")


@pytest.mark.parametrize(
    "goal", [ordered(ALPHA_HAT + 1, 2), equal(summed(j, K - 1, 1), 0), equal(a, Symbol("ε1"))]
)
def test_what_coq_would_misread_is_not_stated(goal):
    with pytest.raises(NotStated):
        statements_file([Claim(goal)])


def test_without_coq_the_message_has_the_install_command(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("verify", "--kernel")
    assert run.status == 2 and gate.INSTALL in run.err
    run = cli("verify", "tumour")
    assert run.status == 0 and "kernel check was left out" in run.out


def test_each_claim_says_what_the_kernel_did(cli, monkeypatch):
    def outcomes():
        run = cli("verify", "tumour", "linear-discriminant", "--kernel", "--json")
        return run.status, [claim["kernel"] for claim in run.json["claims"]], run.json["kernel"]

    def reject(*_):
        raise gate.Rejected("the proofs assume too much")

    monkeypatch.setattr("infogap.api.proving.require_coq", lambda _: None)
    monkeypatch.setattr(gate, "check", lambda *_: None)
    status, kernels, summary = outcomes()
    assert (status, kernels) == (0, ["checked", "not covered"]) and "linear-discriminant" in summary
    monkeypatch.setattr(gate, "check", reject)
    status, kernels, summary = outcomes()
    assert (status, kernels) == (1, ["rejected", "not covered"]) and "assume too much" in summary
    assert cli("verify", "tumour", "--json").json["claims"][0]["kernel"] == "not run"
