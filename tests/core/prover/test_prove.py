"""A user's own claims. Each line of a table is a goal, and then its hypotheses."""

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from infogap.api.proving import prove
from infogap.core.balls.exact import holds
from infogap.core.prover.identities import vanishes
from infogap.errors import InputError
from infogap.proofs import jobs
from infogap.proofs.checker.claims import Cite, Claim, Fact

TABLES = {
    "proved": """
    x^2+y^2>=2*x*y
    x == x
    1<2
    0.1+0.2 == 0.3
    x/x == 1; x != 0
    sqrt(x^2) == abs(x)
    sqrt(x)^2 == x; x>=0
    log(x*y) == log(x)+log(y); x>0; y>0
    erf(x)+erfc(x) == 1
    Phi(x)+Phi(-x) = 1
    sin(x)^2+cos(x)^2 == 1
    gamma(x+1) == x*gamma(x); x>0
    lowergamma(s,x)+uppergamma(s,x) == gamma(s); s>0; x>0
    beta(a,b) == gamma(a)*gamma(b)/gamma(a+b); a>0; b>0
    pi > 3.14159265358979323846264338327950288
    exp(x) >= 1+x
    exp(x)>0
    x<3/2; x^2==2
    x==0 or x/x==1
    piecewise(1/x, x>0, 1) > 0
    max(a,b)+min(a,b) == a+b
    y>0; y == exp(x)
    x^a*x^b == x^(a+b); x>0
    (x^a)^b == x^(a*b); x>0
    tanh(x) == sinh(x)/cosh(x)
    sin(2*x) == 2*sin(x)*cos(x)
    log(exp(x)) == x
    lambertw(x)*exp(lambertw(x)) == x; x>0
    P*a + (1 - P)*b <= max(a, b); 0<P<1
    log(8,2) == 3
    1/(1+exp(-x)) + 1/(1+exp(x)) == 1
    asinh(x) == log(x+sqrt(x^2+1))
    sqrt(a*b) <= (a+b)/2; a>=0; b>=0
    1/x>0; 1/x>1; x>0
    Phi(x) == (1+erf(x/sqrt(2)))/2
    log(x) <= x-1; x>0
    E+I+S == S+I+E
    x^4*y^2+x^2*y^4+1 >= 3*x^2*y^2
    cosh(x)^2-sinh(x)^2 == 1
    exp(x+y) == exp(x)*exp(y) and x^2>=0
    exp(x+y) >= exp(x)*exp(y)
    besseli(1/2,x) == sqrt(2/(pi*x))*sinh(x); x>0
    uppergamma(1,x) == exp(-x); x>0
    loggamma(x+1)-loggamma(x) == log(x); x>0
    2^x>0
    x^2 > 0; x>0
    gamma(1/2) == sqrt(pi)
    sqrt(x*y)==sqrt(x)*sqrt(y); x>=0; y>=0
    sqrt(1-x)^2==1-x; x<1
    log((1-p)/p)==log(1-p)-log(p); 0<p<1
    max(1+exp(-200),1) > 1
    log(x^2) == 2*log(abs(x)); x != 0
    log(x^2-1) == log(x-1)+log(x+1); x>1
    gamma(x)*gamma(1-x) == pi/sin(pi*x); 0<x<1
    """,
    "refuted": """
    2<1
    sqrt(x^2) == x
    pi == 3.14159265358979323846264338327950288
    exp(pi*sqrt(163)) == 262537412640768744
    asin(sin(x)) == x
    atan(tan(x)) == x; cos(x) != 0
    exp(x) > 1+x
    x>0; x^2==2
    y>1; y == exp(x)
    (x^2)^(1/2) == x
    x+1e-400 == x
    erfc(30) == 0
    Phi(-40) <= 0
    sign(x)^2 == 1
    atan(x)+atan(1/x) == pi/2; x != 0
    x^0.5 < x; x>0
    x != sqrt(2)
    x != pi
    exp(x) != 2
    abs(1-(1+exp(-2000))) == 0
    exp(-(x-12345)^2) < 1/2
    lambertw(x*exp(x)) == x
    """,
    "invalid": """
    x/x == 1
    x - x + 0/y == 0
    1/0 > 1
    sqrt(x)^2 == x
    log(x*y) == log(x)+log(y); x*y>0
    exp(log(x)) == x
    x>1; x>0; x<0
    x>1; exp(x)<0
    piecewise(1/x, x>=0, 1) > 0
    (x^2)^(1/2) == (x^(1/2))^2
    cbrt(x^3)==x
    log(-1) == 0
    sqrt(-1)^2 == -1
    log(x,1) == 0; x>0
    tan(x) == sin(x)/cos(x)
    x^(-1)*x == 1
    """,
}
UNREADABLE = """
    x+1
    foo(x)>0
    x²>=0
    x<inf
    __import__("os")
    [1]>0
    piecewise(1,2)>0
    log(x=1)>0
"""
x, y = sp.symbols("x y")


def decide(line):
    goal, *hypotheses = line.split(";")
    return jobs.check_own(Claim(goal, hypotheses), 60)


@pytest.mark.parametrize(
    ("expected", "line"),
    [(kind, line.strip()) for kind, table in TABLES.items() for line in table.strip().splitlines()],
)
def test_verdict(expected, line):
    assert decide(line).verdict == expected


@pytest.mark.parametrize(
    "line", [*UNREADABLE.strip().splitlines(), "x > " + "1+" * 5000 + "1"], ids=lambda s: s[:30]
)
def test_bad_input(line):
    with pytest.raises(InputError):
        decide(line)


@pytest.mark.parametrize(
    "line", ["exp(x) >= 1 + x + x^2/2 + x^3/6", "gamma(x) > 0.8; x > 0", "sin(x) < x; x > 0"]
)
def test_a_spurious_model_does_not_refute(line):
    assert decide(line).verdict in ("proved", "undecided")


@pytest.mark.parametrize(
    "line", ["sin(x) < 0.9999999999", "exp(x) < 10^30 + x^40", "exp(-10^6*(x - 0.123)^2) < 0.9"]
)
def test_agreement_on_samples_does_not_prove(line):
    assert decide(line).verdict in ("refuted", "undecided")


@pytest.mark.parametrize("line", ["sinh(acosh(1+1e-50)) == 0", "sqrt(log(erf(30))^2) == log(erf(30))"])
def test_a_constant_that_sympy_rounds_is_judged_in_balls(line):
    assert decide(line).verdict == "refuted"


def test_the_recurrence_of_the_incomplete_gamma_function():
    assert vanishes(sp.lowergamma(y + 1, x) - y * sp.lowergamma(y, x) + x**y * sp.exp(-x), lambda _: {})


def test_a_value_that_sympy_rounds_refutes_nothing():
    assert holds(sp.Gt(sp.sinh(sp.acosh(x)), 0), {x: 1 + sp.Rational(1, 10**50)}) is not False


def test_a_user_cannot_bring_a_fact_of_their_own():
    with pytest.raises(InputError, match="only its goal"):
        jobs.check_own(Claim("x > 0", steps=[Cite("fiat", Fact("fiat", (), sp.false))]), 60)


@settings(max_examples=25)
@given(st.lists(st.integers(-4, 4), min_size=3, max_size=3))
def test_quadratics_against_their_discriminant(coefficients):
    a, b, c = coefficients
    verdict = decide(f"({a})*x^2 + ({b})*x + ({c}) >= 0")
    assert bool(verdict) == (a >= 0 and c >= 0 and b * b <= 4 * a * c)
    if not verdict and verdict.counterexample.values:
        value = sp.Rational(verdict.counterexample.values["x"])
        assert a * value**2 + b * value + c < 0


def test_sympy_input_keeps_its_assumptions():
    positive = sp.Symbol("s", positive=True)
    assert prove(positive + x**2 > positive / 2)
    assert prove(sp.Eq(sp.sqrt(x**2), x)).verdict == "refuted"
    assert prove(sp.Eq(sp.Mul(x, 1 / x, evaluate=False), 1, evaluate=False)).verdict == "invalid"
    assert prove(x == y).verdict == "invalid"
    with pytest.raises(InputError, match="nothing else"):
        prove(sp.Symbol("n", integer=True) ** 2 >= sp.Symbol("n", integer=True))


def test_a_claim_with_names_and_wrong_variants():
    verdict = prove(Claim("a/b < 1", {"order": "0 < a < b"}, wrong=["a/b < 1/2"], id="ratio"))
    assert (verdict.id, verdict.verdict, list(verdict.hypotheses)) == ("ratio", "proved", ["order"])


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["x^2 >= 0"], 0, "proved"),
        (["x^2 > x", "--given", "x > 0"], 1, "refuted"),
        (["x/x == 1"], 2, "invalid"),
        (["x^2 >= 0", "--timeout", "1e-9"], 3, "undecided"),
    ],
)
def test_command(cli, arguments, status, verdict):
    run = cli("prove", *arguments, "--json")
    assert (run.status, run.json["verdict"]) == (status, verdict)
    assert cli("prove", *arguments).out.startswith(verdict.capitalize())


def test_numbers_too_long_for_str():
    assert decide("x^2 + 1e5000 > 0").verdict == "proved"
    assert prove("x^2 > 1e5000", "x > 1e2499").verdict == "refuted"
