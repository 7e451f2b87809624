import pytest

NORMALS = ["normal(0, 1)", "normal(2, 1)"]
PLANE = "mvnormal([0, 0], [[1, 0], [0, 1]])"
COINS = ["discrete(0.7, 0.3)", "discrete(0.2, 0.8)"]


def test_chows_rule(cli):
    options = ["--priors=0.8,0.2", "--loss=0,0.5;0.5,0", "--reject=0.15", "--digits=28", "--json"]
    found = cli("decide", *NORMALS, *options).json
    assert found["risk"] == "0.04972720628129217340433963754" and found["certified"] is True
    assert [region["action"] for region in found["regions"]] == ["class 1", "reject", "class 2"]
    assert float(found["risk"]) == pytest.approx(
        0.5 * float(found["error"]) + 0.15 * float(found["rejected"])
    )


def test_regions_stand_in_place_of_the_threshold(cli):
    options = ["--prior=0.8", "--reject=0.15", "--demand=0.055", "--digits=25", "--json"]
    (row,) = cli("solve", *NORMALS, *options).json["demands"]
    assert row["robustness"] == "0.05092245887663957254743571" and "threshold" not in row
    assert row["regions"][1]["low"].startswith("1.1506700116364")


def test_a_grey_zone_that_is_not_two_cuts_is_pointed_out(cli):
    run = cli("solve", "normal(0, 1)", "normal(1, 4)", "--prior=0.4", "--reject=0.15", "--json")
    assert "not simply class 1, reject, class 2" in run.json["notes"][0]


def test_an_interval_needs_no_prior(cli):
    found = cli("solve", "normal(0, 1)", "normal(1, 4)", "--interval=0.3,0.5", "--digits=6", "--json").json
    assert (found["minimax"]["error"], found["limiting"]["error"]) == ("0.198772", "0.210370")


def test_points_curves_and_utilities(cli):
    found = cli(
        "decide", *COINS, "--utility=[[2, 0], [-1, 1]]", "--at=2", "--curve=0.75", "--digits=3", "--json"
    ).json
    assert found["risk"] == "-1.00"
    assert found["points"] == [
        {"x": "2", "posteriors": ["0.273", "0.727"], "risks": ["0.182", "-0.727"], "action": "class 2"}
    ]
    assert found["curve"] == [{"threshold": "0.750", "error": "0.100", "rejected": "0.550"}]


def test_three_gaussians_get_their_discriminants_and_no_risk(cli):
    others = ["mvnormal([2, 0], [[1, 0], [0, 1]])", "mvnormal([0, 0], [[2, 0], [0, 3]])"]
    found = cli("decide", PLANE, *others, "--at=3,0", "--json").json
    assert found["risk"] is None and found["notes"] and found["points"][0]["action"] == "class 2"
    assert [each["kind"] for each in found["discriminants"]] == ["line", "ellipse", "ellipse"]
    assert found["discriminants"][0]["sympy"] == "2 - 2*x1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["decide", *NORMALS, "--priors=0.5,0.6"], "must sum to 1, not 1.1"),
        (["decide", *NORMALS, "--priors=0.5,0.3,0.2"], "2 numbers"),
        (["decide", *NORMALS, "--priors=1.5,-0.5"], "negative"),
        (["decide", *NORMALS, "--priors=1,0"], "positive"),
        (["decide", *NORMALS, "--loss=0,1"], "a row for each"),
        (["decide", *NORMALS, "--loss=0,1;1"], "one entry for each action"),
        (["decide", *NORMALS, "--loss=0,1;1,0", "--utility=1,0;0,1"], "not both"),
        (["decide", *NORMALS, "--reject=-1"], "negative"),
        (["decide", *NORMALS, "--reject-below=2"], "between 0 and 1"),
        (["decide", *NORMALS, "--cuts=2,1"], "increase"),
        (["decide", *NORMALS, "--cuts=1", "--actions=0,1"], "no such action"),
        (["decide", *NORMALS, "--interval=0.6,0.4"], "backwards"),
        (["decide", *NORMALS, "--interval=0.1,0.2;0.1,0.2"], "sum to 1"),
        (["decide", *NORMALS, "--uncertainty=envelope"], "uncertainty model"),
        (["decide", *NORMALS, "--digits=0"], "digits"),
        (["decide", "normal(0, 1)"], "from 2 to"),
        (["decide", "normal(m, 1)", "normal(0, 1)"], "free symbol"),
        (["decide", PLANE, "mvnormal([m, 0], [[1, 0], [0, 1]])"], "free symbol"),
        (["decide", PLANE, "mvnormal([0, 0], [[1, 2], [2, 1]])"], "class 2 is not positive definite"),
        (["decide", PLANE, "mvnormal([0, 0], [[1, 1], [1, 1]])"], "not positive definite"),
        (["decide", PLANE, "mvnormal([0, 0], [[1, pi], [pi, 1]])"], "not positive definite"),
        (["decide", PLANE, "mvnormal([0, 0], [[2, 1], [0, 2]])"], "not symmetric"),
        (["decide", PLANE, "mvnormal([0, 0], [[1]])"], "2 by 2"),
        (["decide", PLANE, "mvnormal([0], [[1]])"], "differ in dimension"),
        (["decide", PLANE, "normal(0, 1)"], "differ in dimension"),
        (["decide", PLANE, PLANE, PLANE, "--minimax"], "two classes"),
        (["decide", PLANE, PLANE, "--at=1"], "2 coordinates"),
        (["decide", COINS[0], "discrete(0.5, 0.25, 0.25)"], "as many outcomes"),
        (["decide", COINS[0], "discrete(0.5, 0.6)"], "sum to 1"),
        (["decide", COINS[0], "normal(0, 1)"], "discrete"),
        (["decide", *COINS, "--at=3"], "from 1 to 2"),
        (["decide", "uniform(0, 1)", "uniform(0, 2)", "--at=3"], "no posteriors"),
        (["solve", *NORMALS], "--prior"),
        (["solve", *NORMALS, "--prior=0.5", "--rule=region"], "did you mean 'regions'"),
        (["solve", *NORMALS, "--prior=0.5", "--reject=0.1", "--uncertainty=envelope"], "one threshold"),
        (["solve", PLANE, PLANE, "--prior=0.5"], "--rule regions"),
    ],
)
def test_refusals(cli, arguments, cause):
    run = cli(*arguments)
    assert (run.status, run.out) == (2, "") and cause in run.err and run.err.count("\n") == 1
