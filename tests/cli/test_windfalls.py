import pytest

PROBLEM = ["normal(0, 1)", "normal(2, 1)", "--prior=0.8"]


def test_windfalls_in_json(cli):
    found = cli("solve", *PROBLEM, "--windfall=0.04", "--windfall=-1", "--digits=20", "--json").json
    reached, hopeless = found["windfalls"]
    assert (reached["threshold"], reached["opportuneness"]) == (
        "1.9964085755984881926",
        "0.10005107470747166433",
    )
    assert (hopeless["threshold"], hopeless["opportuneness"], hopeless["best_prior"]) == (None, "inf", None)
    assert found["certified"] is True


def test_a_given_threshold(cli):
    (row,) = cli("solve", *PROBLEM, "--windfall=0.04", "--threshold=inf", "--json").json["windfalls"]
    assert (row["threshold"], float(row["best_prior"])) == ("inf", pytest.approx(0.92))
