"""The way in from Python to the audit of the paper, and to proofs of one's own claims."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from infogap.core.worker import DEFAULT_SECONDS, check_timeout, deadline
from infogap.errors import InputError
from infogap.proofs.audit import audit_claims, audit_pair, check_claim, with_kernel
from infogap.proofs.checker.verdicts import Audit, Verdict
from infogap.proofs.kernel.gate import require_coq

if TYPE_CHECKING:
    from sympy.logic.boolalg import Boolean

    from infogap.api.arguments import Source
    from infogap.api.problem import Problem
    from infogap.proofs.checker.claims import Claim


def verify(
    *ids: str | Iterable[str],
    problem: "Problem | None" = None,
    given: "str | Boolean | Sequence[str | Boolean]" = (),
    kernel: bool = False,
    timeout: float | None = DEFAULT_SECONDS,
) -> Audit:
    """Check the named claims of the paper and the slides, or all of them, with all that they rest on.

    With a `Problem`, check instead the paper's identities for its two classes, and whether they satisfy
    hypothesis H, for all parameters that satisfy `given`. `timeout` is for each claim: one that runs past it
    is undecided, and the rest still run. With `kernel`, Coq checks the paper's claims too.
    """
    wanted = [name for each in ids for name in ([each] if isinstance(each, str) else each)]
    check_timeout(timeout)
    timeout = timeout or DEFAULT_SECONDS
    if problem is None:
        if not isinstance(given, Sequence) or given:
            raise InputError("hypotheses go with a pair of classes, of whose parameters they speak")
        if not kernel:
            return audit_claims(wanted, timeout)
        require_coq(timeout)
        return with_kernel(audit_claims(wanted, timeout), timeout)
    if kernel:
        raise InputError("the kernel checks the paper's claims, and not a pair of classes")
    if wanted:
        raise InputError("give either the ids of claims or a pair of classes, not both")
    from infogap.api.problem import formulation

    hypotheses = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return audit_pair(formulation(problem).setting, hypotheses, timeout)


def prove(
    goal: "Claim | str | Boolean",
    given: "str | Boolean | Sequence[str | Boolean]" = (),
    *,
    paper: bool = False,
    pair: "tuple[Source, Source] | None" = None,
    timeout: float | None = DEFAULT_SECONDS,
) -> Verdict:
    """Is `goal` true for all real values of its symbols that satisfy `given`?

    Each statement is text, such as "x^2 + y^2 >= 2*x*y", or a sympy relation; or pass one `Claim`.
    `paper` adds the paper's words, such as error(t, P), for any positive and continuous densities; `pair`
    adds them for two classes.
    """
    from infogap.proofs.checker.claims import Claim

    if isinstance(goal, Claim) and given:
        raise InputError("a Claim brings its own hypotheses")
    claim = goal if isinstance(goal, Claim) else Claim(goal, given)
    check_timeout(timeout)
    timeout = timeout or DEFAULT_SECONDS
    if pair is None:
        return check_claim(claim, timeout, () if paper else None)
    if paper:
        raise InputError("the paper's words are either for any densities or for a pair, so give only one")
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError("a pair is two classes, such as ('normal(0, 1)', 'normal(m, 1)')")
    from infogap.api.problem import Problem, formulation

    with deadline(timeout):
        setting = formulation(Problem(*pair)).setting
    return check_claim(claim, timeout, (setting.class1, setting.class2))
