"""Coverage-guided fuzzing, by hand. It needs `pip install atheris`; further options go to libFuzzer.

python tests/fuzz/run.py grammar -max_total_time=120
python tests/fuzz/run.py reader -max_total_time=120
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["infogap"]):
    import targets

SEEDS = {
    "grammar": [
        "0.7*normal(0, sqrt(2)) + 0.3*truncated(gamma(shape=k, scale=3/2), 1, inf)",
        "shifted(histogram([0, 1, 2], [1/4, 3/4]), -2^-40)",
        "piecewise(exp(2), 1 < pi <= 4 and not 1 == 2, besseli(1, log(3, 2)))",
    ],
    "reader": [
        "value,label\n1.5,a\n2,b\n",
        'Title\n\nx;sf;label;value\n1;"0,5";a;1.234,5\n2;1e-3;b;2\n',
        '{"format": "1", "reading": "exact", "digits": "5", "rows": [{"x": 1, "sf": "0.1"}]}',
    ],
}


def main(target: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, table = Path(name) / "corpus", Path(name) / "table.csv"
        folder.mkdir()
        for index, seed in enumerate(SEEDS[target]):
            (folder / str(index)).write_text(seed)
        words = targets.GRAMMAR_WORDS if target == "grammar" else targets.TABLE_WORDS
        entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
        (Path(name) / "words").write_text("".join(f'"{entry}"\n' for entry in entries))

        def one_input(data: bytes) -> None:
            if target == "grammar":
                targets.grammar(data.decode(errors="ignore"))
            else:
                table.write_bytes(data)
                targets.reader(table)

        limits = ["-timeout=10", "-rss_limit_mb=1000", "-max_len=300", f"-dict={name}/words"]
        atheris.Setup([sys.argv[0], str(folder), *limits, *options], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    if sys.argv[1:2] not in (["grammar"], ["reader"]):
        sys.exit(__doc__)
    main(*sys.argv[1:])
