"""docs/accuracy.md: the error of float64 against balls, beside that of scipy.stats at the same points."""

import math
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy import stats
from scipy_digits import scipy_section

from infogap.derive.laws.catalogue import CATALOGUE
from infogap.derive.laws.family import Family
from infogap.numeric.arrays.float_law import FloatLaw
from infogap.numeric.laws.ball_law import BallLaw

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from family_samples import draw_member, seeded, spread_points, truth_and_condition, ulps

PAGE = Path(__file__).parents[1] / "accuracy.md"

DECADES = (0.5, 0.5, 1, 1, 1, 2, 2, 2)  # one member for each, with parameters within 10^±this
POINTS = 4  # for each member, region and side
REGIONS = {"centre": (-2, -0.3), "tails": (-16, -2), "far tails": (-320, -16)}

# The same member in scipy.stats, where it has one.
PEERS: dict[str, Any] = {
    "arcsin": lambda a, b: stats.arcsine(a, b - a),
    "beta": stats.beta,
    "beta_prime": stats.betaprime,
    "birnbaum_saunders": lambda c, s: stats.fatiguelife(c, scale=s),
    "bounded_pareto": lambda k, a, b: stats.truncpareto(k, b / a, scale=a),
    "burr_xii": lambda c, k, s: stats.burr12(c, k, scale=s),
    "cauchy": stats.cauchy,
    "chi": stats.chi,
    "chi_squared": stats.chi2,
    "dagum": lambda p, a, s: stats.burr(a, p, scale=s),
    "erlang": lambda k, r: stats.erlang(k, scale=1 / r),
    "exp_modified_normal": lambda m, s, r: stats.exponnorm(1 / (s * r), m, s),
    "exponential": lambda r: stats.expon(scale=1 / r),
    "f_distribution": stats.f,
    "frechet": lambda k, s: stats.invweibull(k, scale=s),
    "gamma": lambda k, s: stats.gamma(k, scale=s),
    "generalised_normal": stats.gennorm,
    "gompertz": lambda c, s: stats.gompertz(c, scale=s),
    "gumbel": stats.gumbel_r,
    "gumbel_min": stats.gumbel_l,
    "half_normal": lambda s: stats.halfnorm(scale=s),
    "hyperbolic_secant": stats.hypsecant,
    "inverse_gamma": lambda k, s: stats.invgamma(k, scale=s),
    "inverse_gaussian": lambda m, s: stats.invgauss(m / s, scale=s),
    "laplace": stats.laplace,
    "levy": stats.levy,
    "log_logistic": lambda k, s: stats.fisk(k, scale=s),
    "logistic": stats.logistic,
    "lognormal": lambda m, s: stats.lognorm(s, scale=math.exp(m)),
    "lomax": lambda k, s: stats.lomax(k, scale=s),
    "maxwell": lambda s: stats.maxwell(scale=s),
    "moyal": stats.moyal,
    "nakagami": lambda m, w: stats.nakagami(m, scale=math.sqrt(w)),
    "normal": stats.norm,
    "pareto": lambda k, s: stats.pareto(k, scale=s),
    "power_function": lambda k, a, b: stats.powerlaw(k, a, b - a),
    "raised_cosine": lambda m, s: stats.cosine(m, s / math.pi),
    "rayleigh": lambda s: stats.rayleigh(scale=s),
    "reciprocal": stats.loguniform,
    "rice": lambda n, s: stats.rice(n / s, scale=s),
    "skew_normal": stats.skewnorm,
    "student_t": stats.t,
    "trapezoidal": lambda a, b, c, d: stats.trapezoid((b - a) / (d - a), (c - a) / (d - a), a, d - a),
    "triangular": lambda a, c, b: stats.triang((c - a) / (b - a), a, b - a),
    "uniform": lambda a, b: stats.uniform(a, b - a),
    "uniform_sum": stats.irwinhall,
    "weibull": lambda k, s: stats.weibull_min(k, scale=s),
    "wigner_semicircle": lambda r: stats.semicircular(scale=r),
}


def _errors(family: Family) -> Iterator[tuple[str, float, float]]:
    """For each value tried: its region, and our error and scipy's over the condition number."""
    rng = seeded(family.name, "accuracy")
    for decades in DECADES:
        member = draw_member(family, rng, decades)
        ours = FloatLaw(BallLaw(member))
        peer = PEERS[family.name](*map(float, member.arguments)) if family.name in PEERS else None
        for region, span in REGIONS.items():
            for point in spread_points(ours, rng, POINTS, *span):
                truths = truth_and_condition(ours.balls, point)
                for name, (truth, condition) in truths.items():
                    found = ours.evaluate(name, np.array([point]))[0]
                    theirs = _peer_error(peer, name, point, truth) if peer else math.nan
                    yield region, ulps(found, truth) / condition, theirs / condition


def _peer_error(peer: Any, name: str, point: float, truth: Any) -> float:
    """Infinite where not even the first digit is right, whatever the condition number."""
    with warnings.catch_warnings(action="ignore"):
        try:
            error = ulps(getattr(peer, name)(point), truth)
        except OverflowError:
            return math.inf
    return error if error < 2**51 else math.inf


def _shown(errors: list[float]) -> str:
    if not errors or math.isnan(errors[0]):
        return ""
    worst = max(errors)
    return (
        "wrong"
        if math.isinf(worst)
        else f"{worst:.1f}"
        if worst < 10
        else f"{worst:.0f}"
        if worst < 1e4
        else f"{worst:.0e}"
    )


def render() -> str:
    measured = {family.name: list(_errors(family)) for family in CATALOGUE}
    rows = []
    for name, errors in measured.items():
        cells = (_shown([e[who] for e in errors if e[0] == region]) for region in REGIONS for who in (1, 2))
        rows.append(f"| `{name}` | {' | '.join(cells)} |")
    ours = [error for errors in measured.values() for _, error, _ in errors]
    poor = sum(max(error for _, _, error in measured[name]) > 1000 for name in PEERS)
    share = np.mean(np.array(ours) <= 1)
    header = " | ".join(f"{region}: ours | scipy" for region in REGIONS)
    table = "\n".join([f"| Family | {header} |", "|---" + "|--:" * 2 * len(REGIONS) + "|", *rows])
    return f"""# Accuracy in float64

Generated by `python docs/generate/accuracy.py`, with numpy {np.__version__} and scipy {scipy.__version__}.

Over {len(ours):,} values, our worst error is {max(ours):.1f} units in the last place times the condition
number, and {share:.1%} are within 1. At the same points `scipy.stats` is past 1,000 for {poor} of the
{len(PEERS)} families on which it was tried. This is a measurement, not a proof: for a guarantee, pass
`digits`.

## What is measured

- Each entry is the worst error among the density, both tails and their logarithms, against Arb balls, in
  units in the last place, divided by the condition number. "wrong" means that a value had no right digit,
  such as 0 or `-inf`.
- The condition number of f is 1 + Σ |t·(∂f/∂t)/f|, over the point and every parameter t. It is what
  rounding the inputs to float64 would cost by itself: about 2z² for a normal tail at z, so 2,700 at z = 37.
- Each family has {len(DECADES)} seeded members, with parameters between 0.01 and 100 in size, and up to
  {2 * POINTS} points in each region. The smaller tail is above 1e-2 in the centre, down to 1e-16 in the
  tails, and down to 1e-320 in the far tails. An entry is empty where scipy was not tried, or where
  float64 has no point so far out.

{table}

{scipy_section()}

## How it is kept

Both tails have their own formula, so neither is 1 less the other where it is small. Normalising constants
come from balls. A point goes to Arb, at some tens of microseconds or more, when a sum loses more than three
bits, when a factor that underflowed or overflowed changes the result, or when a tail is below 1e-290 and
has no logarithmic form. scipy's incomplete gamma function is replaced near 0 and for shapes below 2 or
above 1e5, where it loses digits.

## Random problems

`python benchmarks/campaign.py --seed 200000 --count 20000` draws seeded problems from every family, from
mixtures, counts and typed densities, in units from 1e-100 to 1e100, up to 1e9 units from 0, with priors down
to 1e-30. It asks for the Bayes, limiting and most robust thresholds to 30 digits. These counts are from one
run, in batches of 2,000; this page's generator does not repeat it. Two faults that these seeds had shown
were mended before it, so expect fresh seeds to show a fault now and then.

| Problems | Right | Wrong | Crashed | Uncertified | Late |
|--:|--:|--:|--:|--:|--:|
| 20,000 | 19,913 | 0 | 0 | 31 | 56 |

- The oracle integrates textbook densities from mpmath, to 1e-10 in each tail. A threshold must have the
  error that it claims, and none on a grid through both classes may have less. Below 1e-10 that says little.
- Without atoms, the error must also turn at the Bayes and robust thresholds, with the densities compared
  to 20 digits, or 9 if one is typed. That is skipped for a threshold or a prior that is too extreme.
- Each problem is solved again shifted, scaled or with its classes swapped, and its errors must agree to 28
  digits; or in float64, and its robustness and threshold must agree to 7.
- Late means over 5 s of processor time for either of the two, not counting the reading of a formula in the
  worker. Of the 56, 37 have a `landau`, `generalised_hyperbolic`, `normal_inverse_gaussian`, `noncentral_t`
  or `tukey_lambda` class, whose tails are slow.
- Uncertified means a doubt on an answer, or `Undecided`. Most often a threshold in a far tail could not be
  ruled out.
"""


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
