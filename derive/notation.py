"""The paper's symbols."""

from sympy import Symbol, symbols

from infogap.core.language.logic import x as x  # the measurement

theta = Symbol("theta", real=True)  # the threshold: class 1 below it, class 2 above
P = Symbol("P", positive=True)  # the nominal prior of class 1
P1 = Symbol("P1", real=True)  # its true prior
Q = Symbol("Q", positive=True)  # the same, as a distance d(Q, P) names it
lambda1, lambda2 = symbols("lambda1 lambda2", positive=True)  # the weights of the two errors
eps_c = Symbol("eps_c", real=True)  # the demand
alpha = Symbol("alpha", nonnegative=True)  # the horizon of uncertainty

# Shorthand, in which every formula is derived once for all densities.
a, b = symbols("a b", real=True)  # ε1(θ) and ε2(θ)
u, v = symbols("u v", real=True)  # λ1·p1(θ) and λ2·p2(θ)
w = Symbol("w", positive=True)  # the info-gap model allows |P1 − P| ≤ α·w

OUTPUT_SYMBOLS = (theta, eps_c, alpha, P, lambda1, lambda2)
