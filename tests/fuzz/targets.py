"""What the fuzzers call. Each swallows only the errors that are raised on purpose."""

from contextlib import suppress
from pathlib import Path

from infogap import InfogapError
from infogap.core.language.syntax import parse
from infogap.core.reading import exact
from infogap.data.samples import read_sample
from infogap.derive.reading import read_laws
from infogap.tables.inputs import with_values
from infogap.tables.reported import Results

GRAMMAR_WORDS = """normal( gamma( beta( uniform( triangular( uniform_sum( truncated( shifted( histogram(
    piecewise( exp( log( sqrt( abs( sin( tan( acos( atanh( erf( loggamma( lowergamma( uppergamma( besseli(
    besselk( lambertw( min( max( sign( Phi( ) ) ) , , [ ] ( + - * / ^ < == and not mean= sd= pi inf x k lambda
    0 1 2 0.5 99 1e300 1e-300 4999 0x1p-9""".split()  # noqa: SIM905
TABLE_WORDS = [
    *["value", "label", "x", "sf", "distribution", "reading", "exact", "format", "digits", "a", "b", "nan"],
    *[",", ",", ";", "\t", " ", "|", '"', "\n", "\n", "\r", "\0", "\ufeff", "é", "{", "[", "]", "}", ":"],
    *["1", "1.5", "2,5", "1,234", "1.234", "-", "e", "999", "0x1p9999", "(1)", "−", "１"],
]


def grammar(text: str) -> None:
    with suppress(InfogapError):
        exact(text, "a number", infinite=True)
    # Typed densities are integrated as they are read, in a worker and under a deadline of their own.
    if "df" not in text:
        with suppress(InfogapError):
            str(read_laws([text])[0][0])
    with suppress(InfogapError):
        tree = parse(text)
        assert parse(with_values(text, {}, "exact")) == tree


def reader(path: Path) -> None:
    for columns in (("value", "label"), ("1", "2")):
        with suppress(InfogapError):
            sample = read_sample(path, *columns, "b")
            assert all(len(side) for side in sample.values)
    with suppress(InfogapError):
        list(Results(path, {"distribution": "normal(0, 1)"}, {}, decimal=None, encoding=None, sheet=None))
