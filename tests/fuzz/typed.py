"""Seeded typed densities and cdfs, checked against quadrature in plain mpmath.

python tests/fuzz/typed.py valid 0 200    # a range of seeds
python tests/fuzz/typed.py wild 0 200
"""

import random
import re
import sys
import time
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import mpmath
import numpy as np

import infogap as ig
from infogap.core import worker

mp = mpmath.MPContext()
mp.dps = 25

NAMES = {
    **{
        name: getattr(mp, name)
        for name in ("exp", "log", "sqrt", "sin", "cos", "cosh", "sinh", "tanh", "atan")
    },
    **{
        name: getattr(mp, name)
        for name in ("erf", "erfc", "gamma", "besseli", "besselk", "asinh", "pi", "inf")
    },
    **{"Phi": mp.ncdf, "abs": abs, "min": min, "max": max, "N": mp.mpf, "log1p": mp.log1p, "expm1": mp.expm1},
    "uppergamma": mp.gammainc,
}
# A is a scale, P a power, S a signed number, V an order, and M a whole number. All kinks are at x = 1.
ANYWHERE = """(1+A*x^2)^(-P) Phi(S*x) cosh(S*x/4) (2+sin(A*x)) exp(S*cos(x)) (1+tanh(S*x)) abs(x-1)^P
    exp(-A*abs(x-1)) besselk(V,A*sqrt(1+x^2)) besseli(0,x/4) 1/(1+exp(S*x)) (2+atan(S*x)) (x-1)^2
    log(2+x^2) erfc(S*x)
    max(x,1) (A+x^2) exp(S*asinh(x)) besselk(0,A*abs(x-1)) (1+A*exp(-(x-S)^2)) abs(x-1)^(-1/3)""".split()  # noqa: SIM905
POSITIVE = """x^P x^M x^(-1/4) (1+A*x)^(-P) exp(-A/x) log1p(A*x) besseli(V,A*sqrt(x)) besselk(V,A*sqrt(x))*x^3
    erf(A*x) (-expm1(-A*x))^P exp(-log(x)^2) x/expm1(A*x) uppergamma(P,x) 1/(1+x^P) abs(log(x)) min(x,1)^P
    sinh(sqrt(x)) besseli(M,x)*exp(-x) exp(S*sqrt(x)) 1/gamma(1+x) tanh(A*x)""".split()  # noqa: SIM905
INSIDE = """(3-x)^P (3-x)^(-1/3) (9-x^2)^P sqrt(3-x) log(4-x) sin(pi*x/3) exp(-A/(3-x)) exp(S*x)""".split()  # noqa: SIM905
SUPPORTS = {
    ("-inf", "inf"): (["exp(-A*x^2)", "exp(-(x-S)^4)", "exp(-2*sqrt(1+x^2))", "1/cosh(2*x)"], ANYWHERE),
    ("0", "inf"): (["exp(-2*x)", "exp(-A*x^2)", "exp(-2*x-x^1.5)", "x/sinh(2*x)"], ANYWHERE + 2 * POSITIVE),
    ("1", "inf"): (
        ["x^(-9.5)", "(1+x^2)^(-6)"],
        ["x^P", "log(x)^P", "(x-1)^(-1/2)", "erf(A*x)", "exp(-A/x)"],
    ),
    ("0", "3"): (["1"], ANYWHERE + POSITIVE + 3 * INSIDE),
}
RISING = """(-expm1(-A*x^P)) exp(-A/x^P) (x^2/(A+x^2)) tanh(A*x) erf(A*x^P) 2*atan(A*x)/pi Phi(A*log(x))
    min(x,1) (1-(1+A*x)^(-P)) (1-x*besselk(1,x)) (1-(1+x)*exp(-x)) x/sqrt(A+x^2) (1-x/sinh(x))""".split()  # noqa: SIM905
NUMBERS = {
    "A": ["1", "2", "0.5", "3", "0.3", "(7/3)", "sqrt(2)", "10"],
    "P": ["0.5", "1.5", "2", "3", "0.7", "(4/3)", "2.25"],
    "S": ["1", "(-1)", "2", "(-0.5)", "0.3", "(-2)"],
    "V": ["0", "1", "2", "0.5", "0.3", "2.5", "(10/3)"],
    "M": ["1", "2", "5", "14"],
}


WILD_NUMBERS = "1 2 3 (-1) 0.5 (1/3) (-2.5) 40 700 4999 1e6 1e-9 1e30 pi".split()  # noqa: SIM905
WILD_FORMS = """F+F F-F F*F F*F C*F F/F F^C F^F exp(-F) exp(F) log(F) sqrt(F) abs(F) sin(F) cos(F) tan(F)
    acos(F) cosh(F) tanh(F) acosh(F) erf(F) erfc(F) Phi(F) gamma(F) loggamma(F) beta(F,C) lambertw(F) sign(F)
    besseli(C,F) besselk(C,F) besseli(C,F) besselk(C,F) besselk(F,C) lowergamma(C,F) uppergamma(C,F) max(F,F)
    piecewise(F,x<C,F) atan(F)""".split()  # noqa: SIM905
WILD_SUPPORTS = [
    ("0", "inf", 1.5),
    ("-inf", "inf", -0.25),
    ("0", "1", 0.375),
    ("2", "inf", 30),
    ("1", "5", 2.25),
]


class Case(NamedTuple):
    kind: str
    formula: str
    low: str
    high: str
    point: float

    def __str__(self) -> str:
        return f"{self.kind}({self.formula}, {self.low}, {self.high})"


def drawn(seed: int) -> Case:
    draw = random.Random(seed)
    if draw.random() < 0.2:
        parts = [f"({draw.choice(RISING)})" + draw.choice(["", "^P"]) for _ in range(draw.randint(1, 2))]
        kind, low, high = "cdf", "0", "inf"
        formula = "*".join(parts) if draw.random() < 0.6 else f"({'+'.join(parts)})/{len(parts)}"
    else:
        kind, (low, high) = "pdf", draw.choice(list(SUPPORTS))
        decays, factors = SUPPORTS[low, high]
        formula = "*".join([draw.choice(decays), *draw.sample(factors, draw.randint(1, 2))])
    formula = re.sub(r"\b[APSVM]\b", lambda letter: draw.choice(NUMBERS[letter[0]]), formula)
    point = draw.choice([0.03125, 0.75, 1.25, 2.875]) + (low == "1")
    return Case(kind, formula, low, high, point * draw.choice([1, -1]) if low == "-inf" else point)


def truths(case: Case) -> dict[str, mpmath.mpf]:
    """The text is read as Python, so the oracle shares nothing with the product."""
    code = re.sub(r"(?<![\w.])\d+\.?\d*", r"N('\g<0>')", case.formula).replace("^", "**")
    function = eval(f"lambda x: {code}", dict(NAMES))
    if case.kind == "cdf":
        with mp.workdps(100):
            cdf = function(mp.mpf(case.point))
            return {"cdf": cdf, "sf": 1 - cdf, "pdf": mp.diff(function, case.point, h=mp.mpf(10) ** -30)}
    low, high = (mp.mpf(end) for end in (case.low, case.high))
    near = [case.point + step for step in (-0.25, -1 / 64, 0, 0.25)]
    cuts = sorted({low, high, *(mp.mpf(c) for c in (-9, -3, -1, 0, 1, 3, 9, 40, *near) if low < c < high)})
    parts = {b: _integral(function, a, b) for a, b in pairwise(cuts)}
    cdf, sf = (
        mp.fsum(part for b, part in parts.items() if (b <= case.point) == is_below) for is_below in (1, 0)
    )
    return {"cdf": cdf / (cdf + sf), "sf": sf / (cdf + sf), "pdf": function(mp.mpf(case.point)) / (cdf + sf)}


def _integral(function, low, high):
    """mpmath's tolerance is absolute, so the integrand is scaled first."""
    inner = low + 1 if mp.isinf(high) else high - 1 if mp.isinf(low) else (low + high) / 2
    scale = function(inner)
    return scale * mp.quad(
        lambda x: function(x) / scale if low < x < high and abs(x) < 1e9 else 0, [low, high]
    )


def faults(case: Case) -> list[str]:
    """Every case is a valid law. A crash is raised, and so is a refusal."""
    law, found = ig.distribution(str(case)), []
    for name, truth in truths(case).items():
        value, in_floats = (
            getattr(law, name)(case.point, 15),
            getattr(law, name)(np.array([case.point] * 2))[0],
        )
        if not value.certified:
            found.append(f"{name} is uncertified")
        if not abs(value - truth) <= 1e-11 * truth + (1e-60 if case.kind == "cdf" else 0):
            found.append(f"{name} is {value}, not {truth}")
        if not abs(in_floats - value) <= 1e-12 * value + 1e-300:
            found.append(f"{name} is {in_floats} in float64, not {value}")
    return found


def wild(seed: int) -> Case:
    """Any formula at all, with extreme numbers. Most are no distribution."""
    draw = random.Random(seed)

    def formula(depth: int) -> str:
        if not depth or draw.random() < 0.1:
            return "x" if draw.random() < 0.6 else draw.choice(WILD_NUMBERS)
        text = re.sub(r"\bC\b", lambda _: draw.choice(WILD_NUMBERS), draw.choice(WILD_FORMS))
        return re.sub(r"\bF\b", lambda _: formula(depth - 1), f"({text})")

    low, high, point = draw.choice(WILD_SUPPORTS)
    if draw.random() < 0.2:
        return Case(
            "cdf", draw.choice(["1-exp(-x*{})", "Phi(log(x)*{})", "{}"]).format(formula(2)), "0", "inf", 2
        )
    return Case("pdf", formula(2) + draw.choice(["", "*exp(-x^2)", "*exp(-abs(x))"]), low, high, point)


def wild_faults(case: Case) -> list[str]:
    """It may be refused or left undecided. If it is certified, its values must be those of a law."""
    with suppress(ig.InfogapError):
        with worker.deadline(20):
            law = ig.distribution(str(case))
        step = mp.mpf(2) ** -40
        cdf, sf, pdf = (method(case.point, 25) for method in (law.cdf, law.sf, law.pdf))
        in_floats = law.sf(np.array([case.point] * 2))[0]
        before, tail = min((cdf, law.cdf), (sf, law.sf), key=lambda pair: pair[0])
        rise = abs(mp.mpf(tail(f"{case.point} + 2^-40", 25)) - before)
        checks = {
            "the tails": cdf >= 0 and sf >= 0 and abs(mp.mpf(cdf) + sf - 1) < 1e-20,
            "the slope": not 1e-20 * before < rise < 1e-6 * before or abs(rise / step - pdf) < 1e-3 * pdf,
            "float64": abs(in_floats - sf) <= 1e-11 * sf + 1e-300,
        }
        return [f"{name}: {cdf}, {sf}, {pdf}" for name, holds in checks.items() if sf.certified and not holds]
    return []


if __name__ == "__main__":
    make, check = {"valid": (drawn, faults), "wild": (wild, wild_faults)}[sys.argv[1]]
    for number in range(*map(int, sys.argv[2:])):
        start, example = time.process_time(), make(number)
        try:
            report = check(example)
        except Exception as error:
            report = [repr(error)]
        print(number, example, f"{time.process_time() - start:.1f} s", *report, flush=True)  # noqa: T201
