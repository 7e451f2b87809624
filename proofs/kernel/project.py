"""The Coq project: the proofs that ship in proofs/coq/, between the statements and the list of theorems."""

import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from importlib import resources

from infogap.proofs.checker.claims import Claim
from infogap.proofs.kernel.gate import Project, Theorem
from infogap.proofs.kernel.statements import coq_name, statements_file


def project(claims: Sequence[Claim]) -> Project:
    """It covers each claim for which one of those files has a theorem ID_holds or ID_fails."""
    shipped = (resources.files("infogap.proofs") / "coq").iterdir()
    files = {each.name: each.read_text(encoding="utf-8") for each in shipped if each.name.endswith(".v")}
    homes = {name: file for file, text in files.items() for name in re.findall(r"(?m)^Theorem (\w+)", text)}
    covered = [claim for claim in claims if _theorems(claim)[0].name in homes]
    theorems = [theorem for claim in covered for theorem in _theorems(claim)]
    files["Statements.v"] = statements_file(covered)
    files["Audit.v"] = _audit_file(theorems, homes)
    needs = {
        name: [f"{each}.v" for each in re.findall(r"Infogap\.(\w+)", files[name])] for name in sorted(files)
    }
    ordered = {name: files[name] for name in TopologicalSorter(needs).static_order()}
    verdicts = {claim.id: "refuted" if claim.corrections else "proved" for claim in covered}
    return Project(ordered, tuple(theorems), verdicts)


def _theorems(claim: Claim) -> list[Theorem]:
    """A refutation is its own witness that the hypotheses can hold."""
    name = coq_name(claim)
    if claim.corrections:
        return [Theorem(f"{name}_fails", f"{name}_statement", is_denied=True)]
    return [Theorem(f"{name}_holds", f"{name}_statement"), Theorem(f"{name}_witness", f"{name}_possible")]


def _audit_file(theorems: Sequence[Theorem], homes: dict[str, str]) -> str:
    # A theorem that no file has is looked for here, so that Coq names it.
    modules = {each.name: homes.get(each.name, "Audit.v").removesuffix(".v") for each in theorems}
    required = "".join(
        f"Require Infogap.{each}.\n" for each in dict.fromkeys(modules.values()) if each != "Audit"
    )
    proofs = (
        f"Theorem {each.name} : {each.proposition()}.\nProof. exact {modules[each.name]}.{each.name}. Qed.\n"
        for each in theorems
    )
    title = "(** Every verdict that the kernel checks, and where it is proved. *)\n"
    return "\n".join([title, f"Require Import Infogap.Statements.\n{required}", *proofs])
