"""Building a Coq project, and believing it only as far as the kernel does.

coqc also succeeds on an admitted proof, a new axiom, a shadowed statement, a hypothesis left in a section,
and a loop let through with the guard off. So a last file gives each theorem its statement by the full name,
and asks what they all assume.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from infogap.errors import InputError, OutOfTime

INSTALL = "apt-get install coq libcoq-coquelicot"
# Those on which Coq's own real numbers rest, and the excluded middle.
AXIOMS = (
    "ClassicalDedekindReals.sig_not_dec",
    "ClassicalDedekindReals.sig_forall_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
    "Classical_Prop.classic",
)
_LIBRARIES = "Coq.Reals.ClassicalDedekindReals Coq.Logic.FunctionalExtensionality Coq.Logic.Classical_Prop"


class Theorem(NamedTuple):
    name: str  # in Audit.v
    statement: str  # in Statements.v
    is_denied: bool = False

    def proposition(self, module: str = "") -> str:
        return f"{'~ ' * self.is_denied}{module}{self.statement}"


class Project(NamedTuple):
    sources: dict[str, str]  # by the name of the file, each after those that it requires
    theorems: tuple[Theorem, ...]
    verdicts: dict[str, str]  # what those come to, by the id of the claim

    @property
    def files(self) -> dict[str, str]:
        return {"_CoqProject": "\n".join(["-Q . Infogap", *self.sources, ""]), **self.sources}


class Rejected(Exception):
    """The kernel does not vouch for the project. The message says why."""


def require_coq(seconds: float) -> None:
    if shutil.which("coqc"):
        with tempfile.TemporaryDirectory() as folder, suppress(Rejected):
            _compile(Path(folder), "Probe.v", "Require Coquelicot.Coquelicot.\n", seconds)
            return
    raise InputError(f"the kernel check needs Coq and Coquelicot; on Debian, run: {INSTALL}")


def check(project: Project, seconds: float) -> None:
    """From its sources, in a new folder, so that nothing from an earlier run is believed."""
    with tempfile.TemporaryDirectory(prefix="infogap-coq-") as folder:
        for name, source in project.sources.items():
            _compile(Path(folder), name, source, seconds)
        _check_assumptions(_compile(Path(folder), "Gate.v", _gate(project.theorems), seconds))


def _gate(theorems: tuple[Theorem, ...]) -> str:
    """The libraries come last, so that the short name of each allowed axiom is theirs."""
    typed = "".join(
        f"  let _ := (Infogap.Audit.{each.name} : {each.proposition('Infogap.Statements.')}) in\n"
        for each in theorems
    )
    required = f"Require Infogap.Statements Infogap.Audit.\nRequire {_LIBRARIES}.\n"
    return f"{required}Definition checked :=\n{typed}  I.\nPrint Assumptions checked.\n"


def _check_assumptions(printed: str) -> None:
    """Each starts a line, and the lines of its type are indented."""
    heading, *assumed = re.findall(r"(?m)^\S.*", printed) or [""]
    if heading not in ("Axioms:", "Closed under the global context"):
        raise Rejected(f"Coq did not list the assumptions: {heading}")
    if others := [line for line in assumed if line.split()[0] not in AXIOMS]:
        raise Rejected(f"the proofs assume {'; '.join(line.split(' : ')[0].rstrip('.') for line in others)}")


def _compile(folder: Path, name: str, source: str, seconds: float) -> str:
    (folder / name).write_text(source, encoding="utf-8")
    # Coq's own timeout does not stop lra or nra, and they may start processes of their own.
    with subprocess.Popen(
        ["coqc", "-q", "-Q", ".", "Infogap", name],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as coq:
        try:
            printed, complaints = coq.communicate(timeout=min(seconds, 1e6))
        except subprocess.TimeoutExpired:
            raise OutOfTime(f"Coq did not finish {name} within {seconds:g} s") from None
        finally:
            if coq.returncode is None:
                os.killpg(coq.pid, signal.SIGKILL)
    if coq.returncode:
        lines = re.findall(r", (line \d+), characters", complaints)
        error = " ".join(complaints.rpartition("Error:")[2].split())
        raise Rejected(
            f"Coq rejects {', '.join([name, *lines[-1:]])}: {'…' * (len(error) > 200)}{error[-200:]}"
        )
    return printed
