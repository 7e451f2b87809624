"""For docs/accuracy.md: where the tails and quantiles of scipy.stats lose digits."""

import math
import resource
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from scipy import stats
from scipy.stats._distr_params import distcont, distdiscrete

import infogap as ig

EXPONENTS = (2, 5, 10, 20, 50, 100, 300)  # each tail is tried at 10 to the minus these
ENOUGH = 10  # right digits
FUNCTIONS = {"cdf": "ppf", "logcdf": "ppf", "ppf": "ppf", "sf": "isf", "logsf": "isf", "isf": "isf"}
NEAR_AN_END = 1e-4  # within this share of an end other than 0, rounding the end itself costs the digits
MAX_BYTES = 3 * 2**30  # scipy's search for a count's quantile may never end, and takes ever more
MAX_COUNT = 1e5  # scipy sums some masses one by one, in an array as long as the point is large


def _right_digits(found: float, truth: float) -> float:
    error = abs(found / truth - 1) if truth else abs(found)
    return math.inf if error == 0 else max(0, math.floor(-math.log10(error))) if error < 1 else 0


def _losses(ours: ig.Distribution, theirs: Any) -> Iterator[str]:
    ends = [end for end in map(float, theirs.support()) if end and math.isfinite(end)]
    is_count = hasattr(theirs, "pmf")

    def first_loss(name: str, inverse: str) -> str:
        for exponent in EXPONENTS:
            p = 10.0**-exponent
            try:
                point = float(getattr(ours, inverse)(Fraction(p), digits=17))
            except ig.Undecided:
                break
            if not (abs(point) < (MAX_COUNT if is_count else 1e300) and (is_count or abs(point) > 1e-300)):
                break
            if name != inverse and not is_count and any(abs(point / end - 1) < NEAR_AN_END for end in ends):
                break
            truth = point if name == inverse else float(getattr(ours, name)(Fraction(point), digits=17))
            if not math.isfinite(truth):
                break
            try:
                digits = _right_digits(float(getattr(theirs, name)(p if name == inverse else point)), truth)
            except (ArithmeticError, MemoryError, RuntimeError, ValueError):
                return f"1e-{exponent}: raises"
            if digits < ENOUGH:
                return f"1e-{exponent}: {digits}"
        return ""

    return (first_loss(*pair) for pair in FUNCTIONS.items())


def scipy_section() -> str:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    rows, sound, refused = [], [], []
    for name, shapes in dict([*distcont, *distdiscrete][::-1]).items():
        if not isinstance(name, str):
            continue
        theirs = getattr(stats, name)(*shapes)
        try:
            ours = ig.distribution(theirs)
        except ig.InputError:
            refused.append(f"`{name}`")
            continue
        with warnings.catch_warnings(action="ignore"):
            cells = list(_losses(ours, theirs))
        if any(cells):
            rows.append(f"| `{name}` | {' | '.join(cells)} |")
        else:
            sound.append(f"`{name}`")
    header = (
        f"| Distribution | {' | '.join(f'`{name}`' for name in FUNCTIONS)} |\n|---{'|---' * len(FUNCTIONS)}|"
    )
    body = "\n".join(sorted(rows))
    return f"""## Where scipy.stats loses digits

Each distribution has the shapes with which scipy's own tests first list it. It is tried where a tail is
{", ".join(f"1e-{exponent}" for exponent in EXPONENTS)}, against certified values.
An entry is the first of those at which fewer than {ENOUGH} digits are right, and how many are; so "1e-20: 0" means that
there was none at a tail of 1e-20, and at least {ENOUGH} before it. A point is passed over if it is beyond float64, a count
above {MAX_COUNT:,.0f}, or, for a tail, within {NEAR_AN_END:g} of an end other than 0. Of {len(rows) + len(sound)} distributions, {len(rows)} lose digits.

{header}
{body}

These lose none: {", ".join(sorted(sound))}.

We have no reference for {", ".join(sorted(refused))}."""
