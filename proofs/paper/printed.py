"""The formulas of the paper and the slides, transcribed as they are printed.

This file imports nothing of ours. If it borrowed a derived formula, that would be compared with itself.
"""

from sympy import Abs, Eq, ImmutableMatrix, MatrixSymbol, Max, Min, Piecewise, Symbol, Trace, log, oo, symbols

eps1, eps2, eps_c = symbols("a b eps_c", real=True)  # ε1(θ), ε2(θ) and the demand
p1, p2, lambda1, lambda2 = symbols("p1 p2 lambda1 lambda2", real=True)
P, P1, alpha = symbols("P P1 alpha", real=True)  # P is the nominal prior

EQ1 = (P1 >= 0) & (P1 <= 1) & (Abs(P1 - P) <= alpha * P)
EQ2 = P1 * eps1 + (1 - P1) * eps2
EQ4 = P * eps1 + (1 - P) * eps2

EQ5 = Piecewise(
    (0, eps_c < EQ4),
    ((eps_c - EQ4) / (P * Abs(eps1 - eps2)), eps_c <= Max(eps1, eps2)),
    (oo, True),
    evaluate=False,
)

EQ8 = lambda2 * p2 * (eps1 - eps_c) + lambda1 * p1 * (eps2 - eps_c)

# Proposition 4, where α stands for the robustness of θrs.
PROP4_PRIOR = (1 - alpha) * P

# Appendix A
LOWEST_PRIOR = Max(0, (1 - alpha) * P, evaluate=False)
HIGHEST_PRIOR = Min((1 + alpha) * P, 1, evaluate=False)
WORST_ERROR = EQ4 + alpha * P * (eps2 - eps1)

# Appendix B: the nominal error and ε2 at θ1 and at θ2.
nominal_1, nominal_2, eps2_1, eps2_2 = symbols("e1 e2 b1 b2", real=True)
EQ12 = (nominal_2 - nominal_1) / (nominal_2 - nominal_1 + eps2_1 - eps2_2)

# Appendix C
EQ14 = lambda2 * p2 * (eps1 - eps_c) * P + lambda1 * p1 * (eps2 - eps_c) * P
F2 = P**2 * (eps2 - eps1) ** 2
EQ15 = lambda2 * p2 * (eps1 - eps_c) * P + lambda1 * p1 * (eps2 - eps_c) * P
EQ16 = P * (lambda2 * p2 + lambda1 * p1) * (EQ4 - eps_c)
EQ17 = Eq(p1, p2 * lambda2 * (1 - P) / (lambda1 * P), evaluate=False)
EQ18 = lambda2 * p2 * (EQ4 - eps_c)

# The slides. The trace reads a 1×1 product as a number.
dimension = Symbol("n", integer=True, positive=True)
point, mu1, mu2 = (MatrixSymbol(name, dimension, 1) for name in ("y", "mu1", "mu2"))
covariance = MatrixSymbol("Sigma", dimension, dimension)
prior1, prior2, posterior1, posterior2 = symbols("P1 P2 q1 q2", real=True)

LINEAR_DISCRIMINANT = (
    Trace((mu1 - mu2).T * covariance.I * point)
    + (Trace(mu2.T * covariance.I * mu2) - Trace(mu1.T * covariance.I * mu1)) / 2
    + log(prior1 / prior2)
)

TUMOUR_LOSS = ImmutableMatrix([[0, 1], [10, 0]])
TUMOUR_DISCHARGE = posterior1 / posterior2 > 10
