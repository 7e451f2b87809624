import numpy as np
import pytest
from scipy import stats

from infogap import InputError
from infogap.api.decisions import correct_posteriors, decide

RNG = np.random.default_rng(0)
PROBA = RNG.dirichlet(np.ones(3), 50_000)
LOSS = RNG.uniform(-1, 5, (3, 4))


@pytest.mark.parametrize(
    "proba", [PROBA, np.asfortranarray(PROBA), PROBA.astype("f4"), PROBA.reshape(50, -1, 3)]
)
def test_the_action_of_least_risk(proba):
    assert (decide(proba, LOSS) == (proba @ LOSS).argmin(axis=-1)).all()
    assert (decide(proba, utility=LOSS) == (proba @ LOSS).argmax(axis=-1)).all()


def test_rejection_by_cost_and_by_threshold_agree():
    wanted = np.where(PROBA.max(axis=1) < 0.6, 3, PROBA.argmax(axis=1))
    assert (decide(PROBA, reject=0.4) == wanted).all() and (decide(PROBA, reject_below=0.6) == wanted).all()
    assert decide([0.5, 0.5]) == 0 and decide([0.3, 0.7], reject_below=0.7) == 1
    assert decide(np.empty((0, 2))).shape == (0,)


def test_correction_gives_the_posteriors_of_the_new_priors():
    densities, old, new = stats.norm.pdf(PROBA[:, :1] * 5, [0, 1, 3]), [1 / 3] * 3, [0.7, 0.2, 0.1]
    before, after = (densities * p / (densities @ p)[:, None] for p in (old, new))
    assert np.allclose(correct_posteriors(before, old, new), after)
    for options in ({"loss": LOSS}, {"reject_below": 0.6}):
        assert (decide(before, old_priors=old, new_priors=new, **options) == decide(after, **options)).all()


@pytest.mark.parametrize(
    ("proba", "options", "cause"),
    [
        (np.vstack([PROBA, [0.5, 0.5, 0.5]]), {}, "row 50000 of the posteriors sums to 1.5"),
        ([[0.5, 0.5], [np.nan, 1]], {}, "row 1 .* nan"),
        ([[-0.5, 1.5]], {}, "negative"),
        ([[1.0]], {}, "at least two classes"),
        ([[0.5, 0.5]], {"loss": LOSS}, "a row for each of the 2 classes"),
        ([[0.5, 0.5]], {"new_priors": [0.1, 0.9]}, "both the old priors"),
        ([[1, 0]], {"old_priors": [0.5, 0.5], "new_priors": [0, 1]}, "impossible"),
    ],
)
def test_refusals(proba, options, cause):
    with pytest.raises(InputError, match=cause):
        decide(proba, **options)
