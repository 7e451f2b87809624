"""No input to the grammar or the table reader may raise anything but a deliberate error."""

import csv
import io

import openpyxl
import pytest
from fuzz import targets
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from infogap import InputError
from infogap.core.language.expressions import FUNCTIONS
from infogap.data.samples import read_sample
from infogap.derive.reading import read_laws

ATOMS = st.sampled_from("0 1 2 3 -1 0.5 1/3 99 4999 1e9 1e300 1e-300 pi inf -inf k x".split())  # noqa: SIM905


def _larger(parts):
    calls = st.sampled_from(sorted(FUNCTIONS)).flatmap(
        lambda name: st.lists(parts, min_size=FUNCTIONS[name][1][0], max_size=FUNCTIONS[name][1][0]).map(
            lambda arguments: f"{name}({', '.join(arguments)})"
        )
    )
    operations = st.builds("({}){}({})".format, parts, st.sampled_from("+-*/^^"), parts)
    return calls | operations | st.builds("piecewise({}, {} < {}, 1)".format, parts, parts, parts)


FORMULAS = st.recursive(ATOMS, _larger, max_leaves=5)
FORMS = [
    *["{}", "normal({}, {})", "uniform({}, {})", "triangular(0, {}, {})", "erlang({}, 1)"],
    *["truncated(exponential(1), {}, {})", "shifted(beta(1, 2), {})", "histogram([0, {}], [{}])"],
    "({})*normal(0, 1) + ({})*normal(1, 1)",
]
TEXTS = st.builds(str.format, st.sampled_from(FORMS), FORMULAS, FORMULAS)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "table.csv"


@settings(max_examples=200)
@given(TEXTS | st.lists(st.sampled_from(targets.GRAMMAR_WORDS)).map(" ".join) | st.text())
def test_the_grammar(text):
    targets.grammar(text)


@settings(max_examples=200)
@given(
    st.sampled_from(["", "value,label\n", "value;label\n1;a\n2;b\n", "x,sf\n", '[{"x": 1, "sf": ']),
    st.lists(st.sampled_from(targets.TABLE_WORDS), max_size=30).map("".join),
    st.sampled_from(["utf-8", "utf-16", "utf-32-be", "cp1252"]),
    st.binary(max_size=3),
)
def test_the_reader(path, head, body, encoding, junk):
    path.write_bytes((head + body).encode(encoding, "replace") + junk)
    targets.reader(path)


@pytest.fixture(scope="module")
def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("value", "label"), (1, "a"), (2, "b")]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@settings(max_examples=30)
@given(st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_workbook(path, workbook, share, patch):
    place = int(share * len(workbook))
    path.write_bytes(workbook[:place] + patch + workbook[place + 4 :])
    targets.reader(path)


@settings(max_examples=200)
@given(
    st.lists(st.integers(-(10**7), 10**7), min_size=2, max_size=4),
    st.integers(0, 4),
    st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", "'")]),
    st.sampled_from(",;\t|"),
)
def test_a_number_is_never_misread_in_silence(path, wholes, decimals, marks, separator):
    values = [whole / 10**decimals for whole in wholes]
    style = str.maketrans(dict(zip(".,", marks, strict=True)))
    assume(not (marks == (",", ".") and separator in ",|"))  # there, a lone point is a decimal point
    with path.open("w", newline="") as file:
        rows = [(f"{value:,.{decimals}f}".translate(style), "ab"[bool(i)]) for i, value in enumerate(values)]
        csv.writer(file, delimiter=separator).writerows([("value", "label"), *rows])
    try:
        sample = read_sample(path, "value", "label", "b")
    except InputError as error:
        assert "--decimal" in str(error)
    else:
        assert [*sample.values[0], *sample.values[1]] == values or "--decimal" in "".join(sample.notes)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "erfc(1e300)",
            "Phi(-1e300)",
            "lowergamma(199, 1e-300)",
            "lowergamma(pi, -inf)",
            "lowergamma(pi, -1)",
        ],
        *[
            "lambertw(1/3, sin(1))",
            "(-inf)^(1/3)",
            "(-1)^pi",
            "sqrt(-k^2 - 1)",
            "sqrt(2^1999 + 1)*sqrt(3^1200 + 2)",
        ],
        "sqrt(1 + " * 15 + "pi" + ")" * 15,
        "(log(2) - sin(2))^(297 + 1e-300)",
        "1e-300^abs(besselk(99, 3^1e-300))",
        "+".join(["k"] * 1001),
        "*".join(["9e19999"] * 200),
    ],
    ids=lambda text: text[:30],
)
def test_what_once_crashed_or_hung_is_refused(text):
    with pytest.raises(InputError):
        read_laws([f"truncated(exponential(1), {text}, 5)"])


def test_a_comparison_of_special_constants_is_decided():
    assert str(read_laws(["normal(piecewise(2, 4999 < Phi(pi), 1), 1)"])[0][0]) == "normal(1, 1)"
