"""Pairs of classes for `thresholds.py`: each as text for infogap, and as plain scipy.special for its peer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

ROOT_2PI = np.sqrt(2 * np.pi)


class Class(NamedTuple):
    text: str
    cdf: Callable
    sf: Callable
    pdf: Callable


def normal(m, s):
    return Class(
        f"normal({m}, {s})",
        lambda t: special.ndtr((t - m) / s),
        lambda t: special.ndtr((m - t) / s),
        lambda t: np.exp(-(((t - m) / s) ** 2) / 2) / (s * ROOT_2PI),
    )


def gamma(k, s):
    return Class(
        f"gamma({k}, {s})",
        lambda t: special.gammainc(k, t / s),
        lambda t: special.gammaincc(k, t / s),
        lambda t: np.exp(special.xlogy(k - 1, t / s) - t / s - special.gammaln(k)) / s,
    )


def image(text, base, change, slope, *, falls=False):
    """The class whose `change` has the law `base`."""
    cdf, sf = (base.sf, base.cdf) if falls else (base.cdf, base.sf)
    return Class(
        text, lambda t: cdf(change(t)), lambda t: sf(change(t)), lambda t: base.pdf(change(t)) * slope(t)
    )


def lognormal(m, s):
    return image(f"lognormal({m}, {s})", normal(m, s), np.log, lambda t: 1 / t)


def maxwell(s):
    return image(f"maxwell({s})", gamma(1.5, 2 * s * s), np.square, lambda t: 2 * t)


def inverse_gamma(k, s):
    return image(f"inverse_gamma({k}, {s})", gamma(k, 1), lambda t: s / t, lambda t: s / t / t, falls=True)


def weibull(k, s):
    unit = Class("", lambda z: -np.expm1(-z), lambda z: np.exp(-z), lambda z: np.exp(-z))
    return image(f"weibull({k}, {s})", unit, lambda t: (t / s) ** k, lambda t: k / s * (t / s) ** (k - 1))


def inverse_gaussian(m, shape):
    def reflected(t):
        return np.exp(2 * shape / m + special.log_ndtr(-np.sqrt(shape / t) * (t / m + 1)))

    return Class(
        f"inverse_gaussian({m}, {shape})",
        lambda t: special.ndtr(np.sqrt(shape / t) * (t / m - 1)) + reflected(t),
        lambda t: special.ndtr(np.sqrt(shape / t) * (1 - t / m)) - reflected(t),
        lambda t: np.sqrt(shape / t**3) / ROOT_2PI * np.exp(-shape * (t / m - 1) ** 2 / (2 * t)),
    )


def symmetric(text, m, s, cdf, pdf):
    return Class(text, lambda t: cdf((t - m) / s), lambda t: cdf((m - t) / s), lambda t: pdf((t - m) / s) / s)


def logistic(m, s):
    return symmetric(f"logistic({m}, {s})", m, s, special.expit, lambda z: 0.25 / np.cosh(z / 2) ** 2)


def cauchy(m, s):
    return symmetric(
        f"cauchy({m}, {s})", m, s, lambda z: np.arctan2(1, -z) / np.pi, lambda z: 1 / (np.pi * (1 + z * z))
    )


def laplace(m, s):
    def pdf(z):
        return np.exp(-np.abs(z)) / 2

    return symmetric(f"laplace({m}, {s})", m, s, lambda z: np.where(z < 0, pdf(z), 1 - pdf(z)), pdf)


def student(df, m, s):
    def pdf(z):
        return (1 + z * z / df) ** (-(df + 1) / 2) / (np.sqrt(df) * special.beta(0.5, df / 2))

    return symmetric(f"student_t({df}, {m}, {s})", m, s, lambda z: special.stdtr(df, z), pdf)


def beta(p, q):
    return Class(
        f"beta({p}, {q})",
        lambda t: special.betainc(p, q, t),
        lambda t: special.betainc(q, p, 1 - t),
        lambda t: t ** (p - 1) * (1 - t) ** (q - 1) / special.beta(p, q),
    )


def mixture(*terms):
    def total(name):
        return lambda t: sum(weight * getattr(part, name)(t) for weight, part in terms)

    text = " + ".join(f"{weight}*{part.text}" for weight, part in terms)
    return Class(text, total("cdf"), total("sf"), total("pdf"))


def typed(text, same):
    return same._replace(text=text)


def lindley(r):
    same = mixture((r / (1 + r), gamma(1, 1 / r)), (1 / (1 + r), gamma(2, 1 / r)))
    return typed(f"pdf({r}^2/(1 + {r})*(1 + x)*exp(-{r}*x), 0, oo)", same)


def rayleigh(r):
    return typed(f"pdf(2*x/{r}^2*exp(-(x/{r})^2), 0, oo)", weibull(2, r))


class Pair(NamedTuple):
    classes: Callable  # of a small number, which makes each round a new problem
    prior: float
    axis: tuple[float, float]  # within which the peer looks for the Bayes and limiting thresholds


NORMAL = Pair(lambda d: (normal(0, 1), normal(2 + d, 1)), 0.8, (0.1, 20))
GAMMA = Pair(lambda d: (gamma(2, 1), gamma(5.5 + d, 1)), 0.8, (0.1, 20))
VARIED = {
    "normals 75 apart": Pair(lambda d: (normal(0, 1), normal(75 + d, 1)), 0.8, (30, 45)),
    "normals 30 apart": Pair(lambda d: (normal(0, 1), normal(30 + d, 1)), 0.8, (5, 25)),
    "normals 1/8 apart": Pair(lambda d: (normal(0, 1), normal(0.125 + d / 8, 1)), 0.6, (-8, 8)),
    "normals, prior 0.9999": Pair(lambda d: (normal(0, 1), normal(3 + d, 1)), 0.9999, (-8, 12)),
    "normals near 1e6": Pair(
        lambda d: (normal(10**6, 1), normal(10**6 + 2 + d, 1)), 0.3, (999_990, 1_000_010)
    ),
    "normals, unequal spread": Pair(lambda d: (normal(0, 1), normal(1 + d, 4)), 0.4, (-20, 20)),
    "Cauchy": Pair(lambda d: (cauchy(0, 1), cauchy(3 + d, 1)), 0.7, (-50, 50)),
    "Student's t": Pair(lambda d: (student(3, 0, 1), student(5, 2.5 + d, 1.5)), 0.7, (-30, 30)),
    "Laplace": Pair(lambda d: (laplace(0, 1), laplace(2 + d, 1.5)), 0.75, (-20, 20)),
    "logistic and normal": Pair(lambda d: (logistic(0, 1), normal(3 + d, 1.5)), 0.25, (-10, 20)),
    "lognormal and gamma": Pair(lambda d: (lognormal(0, 0.5), gamma(6 + d, 0.75)), 0.8, (0.01, 30)),
    "Weibull": Pair(lambda d: (weibull(1.5, 1), weibull(3, 2.5 + d)), 0.85, (0.01, 8)),
    "beta": Pair(lambda d: (beta(2, 5), beta(6 + d, 2.5)), 0.2, (0.001, 0.999)),
    "gammas far apart": Pair(lambda d: (gamma(0.5, 1), gamma(60 + d, 2)), 0.9, (1, 200)),
    "normal mixture and normal": Pair(
        lambda d: (mixture((0.7, normal(0, 1)), (0.3, normal(2, 0.5))), normal(4 + d, 1)), 0.8, (-5, 12)
    ),
    "interleaved mixtures": Pair(
        lambda d: (
            mixture((0.6, normal(0, 1)), (0.4, normal(4, 1))),
            mixture((0.3, normal(2, 0.75)), (0.7, normal(6 + d, 1))),
        ),
        0.3,
        (-5, 12),
    ),
    "gamma mixture and lognormal": Pair(
        lambda d: (mixture((0.5, gamma(2, 1)), (0.5, gamma(5, 0.5))), lognormal(2 + d, 0.4)), 0.7, (0.1, 40)
    ),
    "mixtures of four families": Pair(
        lambda d: (
            mixture((0.01, maxwell(0.7)), (0.99, inverse_gaussian(2.4, 700))),
            mixture((0.9, inverse_gamma(0.7, 0.84)), (0.1, lognormal(1 + d, 12))),
        ),
        0.79,
        (0.1, 10),
    ),
    "typed Lindley": Pair(lambda d: (lindley(2), lindley(0.5 + d / 4)), 0.7, (0.01, 30)),
    "typed Rayleigh and gamma": Pair(lambda d: (rayleigh(1.5), gamma(7 + d, 0.5)), 0.8, (0.01, 12)),
}
