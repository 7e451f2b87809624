"""Lifetime densities from the literature, up to a constant, as they would be typed and as plain mpmath."""

from mpmath import exp, log, sqrt

VALUES = {"a": "17/10", "b": "13/10", "k": "23/10", "p": "2/5"}
a, b, k, p = 1.7, 1.3, 2.3, 0.4

# name: (formula, top of the support, the same formula for an independent quadrature)
LIFETIMES = {
    "Akash": ("(1+x^2)*exp(-a*x)", "inf", lambda x: (1 + x**2) * exp(-a * x)),
    "xgamma": ("(1+a*x^2/2)*exp(-a*x)", "inf", lambda x: (1 + a * x**2 / 2) * exp(-a * x)),
    "inverse Lindley": ("(1+x)/x^3*exp(-a/x)", "inf", lambda x: (1 + x) / x**3 * exp(-a / x)),
    "generalised Lindley": (
        "(1+x)*exp(-b*x)*(1-(1+b+b*x)/(1+b)*exp(-b*x))^(a-1)",
        "inf",
        lambda x: (1 + x) * exp(-b * x) * abs(1 - (1 + b + b * x) / (1 + b) * exp(-b * x)) ** (a - 1),
    ),
    "linear failure rate": (
        "(a+b*x)*exp(-a*x-b*x^2/2)",
        "inf",
        lambda x: (a + b * x) * exp(-a * x - b * x**2 / 2),
    ),
    "modified Weibull": (
        "(k+p*x)*x^(k-1)*exp(p*x-a*x^k*exp(p*x))",
        "inf",
        lambda x: (k + p * x) * x ** (k - 1) * exp(p * x - a * x**k * exp(min(p * x, 99))),
    ),
    "flexible Weibull": (
        "(p+b/x^2)*exp(p*x-b/x)*exp(-exp(p*x-b/x))",
        "inf",
        lambda x: (p + b / x**2) * exp(p * x - b / x - exp(p * x - b / x)) if x < 99 else 0,
    ),
    "Chen": (
        "x^(b-1)*exp(x^b)*exp(p*(1-exp(x^b)))",
        "inf",
        lambda x: x ** (b - 1) * exp(x**b + p * (1 - exp(x**b))) if x < 99 else 0,
    ),
    "Nadarajah-Haghighi": (
        "(1+b*x)^(a-1)*exp(1-(1+b*x)^a)",
        "inf",
        lambda x: (1 + b * x) ** (a - 1) * exp(1 - (1 + b * x) ** a),
    ),
    "Gompertz-Makeham": (
        "(a+b*exp(p*x))*exp(-a*x-b/p*(exp(p*x)-1))",
        "inf",
        lambda x: (a + b * exp(p * x)) * exp(-a * x - b / p * (exp(p * x) - 1)) if x < 99 else 0,
    ),
    "exponential-geometric": (
        "exp(-b*x)/(1-p*exp(-b*x))^2",
        "inf",
        lambda x: exp(-b * x) / (1 - p * exp(-b * x)) ** 2,
    ),
    "exponential-logarithmic": (
        "exp(-b*x)/(1-p*exp(-b*x))",
        "inf",
        lambda x: exp(-b * x) / (1 - p * exp(-b * x)),
    ),
    "exponential-Poisson": ("exp(-b*x+a*exp(-b*x))", "inf", lambda x: exp(-b * x + a * exp(-b * x))),
    "beta exponential": (
        "exp(-b*k*x)*(1-exp(-k*x))^(a-1)",
        "inf",
        lambda x: exp(-b * k * x) * (1 - exp(-k * x)) ** (a - 1),
    ),
    "Burr X": (
        "x*exp(-(b*x)^2)*(1-exp(-(b*x)^2))^(a-1)",
        "inf",
        lambda x: x * exp(-((b * x) ** 2)) * (1 - exp(-((b * x) ** 2))) ** (a - 1),
    ),
    "transmuted exponential": (
        "exp(-b*x)*(1-p+2*p*exp(-b*x))",
        "inf",
        lambda x: exp(-b * x) * (1 - p + 2 * p * exp(-b * x)),
    ),
    "Muth": (
        "(exp(p*x)-p)*exp(p*x-(exp(p*x)-1)/p)",
        "inf",
        lambda x: (exp(p * x) - p) * exp(p * x - (exp(p * x) - 1) / p) if x < 99 else 0,
    ),
    "inverse Gaussian": (
        "x^(-3/2)*exp(-a*(x-b)^2/(2*b^2*x))",
        "inf",
        lambda x: x**-1.5 * exp(-a * (x - b) ** 2 / (2 * b**2 * x)),
    ),
    "Birnbaum-Saunders": (
        "(sqrt(x/b)+sqrt(b/x))/x*exp(-(x/b+b/x-2)/(2*p^2))",
        "inf",
        lambda x: (sqrt(x / b) + sqrt(b / x)) / x * exp(-(x / b + b / x - 2) / (2 * p**2)),
    ),
    "Topp-Leone": ("(1-x)*(x*(2-x))^(a-1)", "1", lambda x: (1 - x) * (x * (2 - x)) ** (a - 1)),
    "log-Lindley": ("(b-log(x))*x^(a-1)", "1", lambda x: (b - log(x)) * x ** (a - 1)),
}
