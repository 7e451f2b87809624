"""A user's own families, in every way in."""

import random

import pytest

import infogap as ig
from infogap.core.language.syntax import parse
from infogap.core.language.unparsing import unparsed
from infogap.derive.definitions import Definitions

LINDLEY = "lindley(t) = pdf((1 + x)*exp(-t*x), 0, inf)"
SCALED = "g(k, s) = gamma(k, 2*s)"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("g(3, 1 + s)", "gamma(3, 2*(1 + s))"),
        ("g(s=k, k=s)", "gamma(s, 2*k)"),
        ("mix(well, g(1, 2))", "0.5*normal(0, 1) + 0.5*gamma(1, 2*2)"),
        ("h(5)", "gamma(5, 2*1)"),
    ],
)
def test_uses_are_written_out(text, meaning):
    own = Definitions([SCALED, "well = normal(0, 1)\nmix(A, B) = 0.5*A + 0.5*B\nh(well) = g(well, 1)"])
    assert parse(own.expanded(text)) == parse(meaning)


@pytest.mark.parametrize(
    "text",
    ["-a^b^-c*(d - e)/(f*g) - (h + i) - -j", "(-a)^2 + (a^b)^c - a/b/c*-d", "-(a*b) + f(u=[1e-30, a < b])"],
)
def test_text_survives_being_written_again(text):
    assert parse(unparsed(parse(text))) == parse(text)


@pytest.mark.parametrize(
    ("let", "text", "complaint"),
    [
        ("f(t) = shifted(f(t), 1)", "f(1)", "uses itself"),
        ("f(t) = h(t)\nh(t) = f(t)", "f(1)", "line 1: in f, unknown"),
        ("normal(t) = gamma(t, 1)", "normal(1)", "built in"),
        ("f(t) = gamma(t, s)", "f(1)", "not one of its parameters"),
        ("f(t, t) = gamma(t, 1)", "f(1)", "all different"),
        ("f(x) = gamma(x, 1)", "f(1)", "cannot be a parameter"),
        ("f(t) = exp(-t*x)", "f(1)", "x is outside"),
        ("f(t=1) = gamma(t, 1)", "f(1)", "looks like"),
        (f"{SCALED}\ng(k) = gamma(k, 1)", "g(1)", "twice"),
        (LINDLEY, "lindley(1, 2)", "takes 1 argument,"),
        (LINDLEY, "lindley", "needs its parameters"),
        (LINDLEY, "lindly(1)", "did you mean 'lindley'"),
        (LINDLEY, "lindley(2*x)", "cannot be an argument"),
        (LINDLEY, "lindley(-1)", "no finite mass"),
        ("f(D) = D/3 + D/3 + D/3", "f(" * 15 + "normal(0, 1)" + ")" * 15, "past the limit"),
        ("f(D) = shifted(shifted(D, 1), 1)", "f(" * 30 + "normal(0, 1)" + ")" * 30, "past the limit"),
    ],
)
def test_refusals(cli, let, text, complaint):
    run = cli("eval", text, "--let", let, "--at", 1)
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert complaint in run.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(cli, tmp_path, encoding):
    path = tmp_path / "my (own) families.txt"
    path.write_bytes(f"# Fréchet's next\r\n\r\n  {SCALED}  # = gamma\r\n".encode(encoding))
    run = cli("eval", "h(1)", "--let", path, "--let", "h(s) = g(1, s)", "--at", 2, "--json")
    assert run.json["values"][0]["sf"] == "0.367879441171442"


@pytest.mark.parametrize(
    "command",
    ["solve A B --prior 0.6 --json", "decide A B --json", "table A B --prior 0.6", "prove 1>0 --pair A B"],
)
def test_commands_answer_as_for_the_full_text(cli, command):
    def run(first, second, *more):
        return cli(*({"A": first, "B": second}.get(word, word) for word in command.split()), *more)

    assert run("g(1, 1)", "g(3, 1)", "--let", SCALED) == run("gamma(1, 2*1)", "gamma(3, 2*1)")


def test_a_stored_table_needs_no_definitions(tmp_path):
    ig.table("g(k, 1)", vary={"k": [1, 2]}, at=[1], let=SCALED).write(tmp_path / "ours.csv")
    assert ig.check(tmp_path / "ours.csv").passed
    (tmp_path / "theirs.csv").write_text('distribution,x,sf\n"g(1, 1)",2,0.36787944117144233\n')
    assert ig.check(tmp_path / "theirs.csv", let=SCALED).passed


def test_a_fit_finds_a_negative_location():
    draw = random.Random(1)
    values, labels = [draw.gauss(-5 + i % 2, 1) for i in range(60)], [i % 2 for i in range(60)]
    bell = "bell(m) = pdf(exp(-(x - m)^2/2), -inf, inf)"
    fit = ig.fit(values, labels, class2=1, family="bell", let=bell)
    assert ig.distribution(fit.class1).cdf(sum(values[::2]) / 30) == pytest.approx(0.5, abs=1e-5)
