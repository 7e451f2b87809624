"""`infogap families`, and the page that lists the same."""

import runpy
from pathlib import Path

from infogap.derive.laws.catalogue import ALL_FAMILIES, CATALOGUE, COUNTS

# Users' scripts depend on these names and their order.
FIXED = """normal(mean, sd); lognormal(mu, sigma); half_normal(scale); skew_normal(shape, loc, scale);
    exp_modified_normal(mean, sd, rate); exponential(rate); chi(df); chi_squared(df); rayleigh(sigma);
    maxwell(scale); nakagami(m, omega); rice(nu, sigma); beta(a, b); student_t(df, loc, scale);
    uniform(low, high); inverse_gaussian(mean, shape); logistic(loc, scale); laplace(loc, scale);
    cauchy(loc, scale); gumbel(loc, scale); levy(loc, scale); hyperbolic_secant(loc, scale);
    gamma(shape, scale); inverse_gamma(shape, scale); weibull(shape, scale); pareto(shape, scale);
    log_logistic(shape, scale); birnbaum_saunders(shape, scale); gompertz(shape, scale);
    poisson(mean); binomial(n, p); negative_binomial(r, p)"""


def test_the_list_has_every_signature_and_synonym(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    out = cli("families").out
    assert [signature for signature in FIXED.split(";") if signature.strip() not in out] == []
    assert [name for name in ALL_FAMILIES if name not in out] == []


def test_json(cli):
    entries = {entry["name"]: entry for entry in cli("families", "--json").json["families"]}
    assert len(entries) == len(CATALOGUE) + len(COUNTS)
    assert entries["pareto"]["support"] == ["scale", "inf"]
    assert entries["uniform_sum"]["support"] == ["0", "n"]
    assert entries["uniform"]["conditions"] == ["low < high"]
    assert entries["rice"]["parameters"][0] == {"name": "nu", "domain": "at least 0"}


def test_one_family_by_a_synonym(cli):
    assert cli("families", "wald").out.startswith("inverse_gaussian(mean, shape)")


def test_a_misspelt_name(cli):
    run = cli("families", "wiebull")
    assert run.status == 2
    assert "did you mean 'weibull'" in run.err


def test_the_catalogue_page_is_current():
    page = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate" / "catalogue.py"))
    assert page["PAGE"].read_text(encoding="utf-8") == page["render"]()
