import json
import runpy
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

EXAMPLES = Path(__file__).parents[1] / "examples"
EXPECTED = {
    "verify_the_paper.py": ["eq5: proved", "prop4: refuted", "prop4-corrected: proved"],
    "closed_forms.py": ["limiting_threshold = d/2"],
    "reference_values.py": ["1.4089368881686769370711373907328 and certified is True", "of 6 values"],
    "wisconsin.py": [
        "benign: 357 cases",
        "malignant: 212 cases",
        "meets the demand until",
        "wider than the whole trade-off range",
    ],
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_runs(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path), run_name="__main__")
    printed = capsys.readouterr().out
    assert [text for text in EXPECTED[path.name] if text not in printed] == []


def test_the_notebook_runs():
    matplotlib.use("agg")
    cells, scope = json.loads((EXAMPLES / "tour.ipynb").read_text("utf-8"))["cells"], {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), scope)
    assert scope["threshold"].certified
    assert scope["ax"].figure.number in pyplot.get_fignums()
    pyplot.close("all")
