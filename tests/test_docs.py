"""Every example in the README and the manual runs, and prints what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def assert_shows(output, shown):
    """Each piece of what is shown appears in the output, in order; `...` elides."""
    rest = " ".join(output.split())
    for line in shown.splitlines():
        for piece in line.split("..."):
            piece = " ".join(piece.split())
            assert piece in rest, f"{piece!r} is not in what was printed:\n{output}"
            rest = rest[rest.index(piece) + len(piece) :]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:pycon|console)")], ids=lambda page: page.name
)
def test_examples(page, cli, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names, text = {}, page.read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(pycon|console)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed, capsys.readouterr().out
            names = test.globs
            continue
        for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            program, *arguments = shlex.split(command)
            assert program == "infogap", f"only infogap runs in a console block, not {command}"
            run = cli(*arguments)
            assert run.status != 2 or shown.startswith("infogap:"), run.err
            assert_shows(run.out + run.err, shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|py|ipynb))[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
