"""What answers and problems say of themselves."""

import pickle

import pytest

import infogap as ig

NORMALS = "normal(0, 1)", "normal(2, 1)"


@pytest.mark.parametrize(
    ("options", "demand", "sentence"),
    [
        ({}, 0.01, "No threshold meets the demand, even if the nominal prior is right."),
        (
            {},
            0.07,
            "The threshold 1.40894 meets the demand until the prior reaches 0.693785, a robustness of",
        ),
        ({}, 0.2, "The threshold 1 meets the demand whatever the prior."),
        ({}, [0.01, 0.07, 0.07], "thresholds for 3 demands: 1 infeasible, 2 tradeoff, 0 guaranteed."),
        ({"uncertainty": "envelope"}, 0.01, "even if the nominal densities are right."),
        ({"uncertainty": "envelope"}, 0.07, "while the densities are off by a fraction of up to"),
        (
            {"rule": "regions"},
            0.07,
            "class 2 from 1.40894 to inf. This rule meets the demand with a robustness",
        ),
        ({"rule": "regions"}, [0.01, 0.2], "regions for 2 demands: 1 infeasible, 0 tradeoff, 1 guaranteed."),
    ],
)
def test_an_answer_explains_itself(options, demand, sentence):
    assert sentence in str(ig.Problem(*NORMALS, 0.8, **options).robust(demand))


def test_decisions_explain_themselves():
    problem = ig.DecisionProblem(NORMALS)
    assert "Its risk is 0.158655. It misclassifies 0.158655 of class 1 and" in str(problem.bayes())
    assert str(problem.bayes()).endswith("The loss is 0-1.")
    assert "worst risk" in problem.minimax()._repr_markdown_()
    assert "0.204915 of all cases are rejected" in str(problem.error_reject(0.7, digits=10))
    assert repr(problem) == "<DecisionProblem of 2 classes; actions: class 1, class 2>"
    regions = ig.Problem(*NORMALS, rule="regions").minimax((0.6, 0.9))
    assert regions.error == pytest.approx(ig.Problem(*NORMALS).minimax((0.6, 0.9)).error)


@pytest.mark.parametrize(
    "problem",
    [
        ig.Problem("scaled(beta(2, 3), 2)", "shifted(gamma(2, 1), 1/2)", 0.8, rule="reversed"),
        ig.Problem("discrete(0.7, 0.3)", "discrete(0.1, 0.9)", 0.5, reject=0.1),
        ig.Problem(
            "mvnormal([0, 0], [[1, 0], [0, 1]])", "mvnormal([1, 2], [[1, 0], [0, 1]])", 0.5, rule="regions"
        ),
    ],
)
def test_a_problem_comes_back_from_its_repr_and_from_a_pickle(problem):
    error = problem.bayes().error
    assert eval(repr(problem), {"Problem": ig.Problem}).bayes().error == error
    assert pickle.loads(pickle.dumps(problem)).bayes().error == error


def test_a_tie_at_a_point_goes_to_the_first_action():
    assert ig.DecisionProblem(NORMALS).posteriors(1, digits=5) == (0.5, 0.5)
    discrete = ig.DecisionProblem([[0.5, 0.5], [0.25, 0.75]])
    assert discrete.decide([1, 2]).tolist() == [0, 1]


def test_the_released_import_paths_lead_to_the_same_objects():
    from infogap.derive import formulas, special
    from infogap.derive.catalogue import FAMILIES
    from infogap.derive.catalogue.standard import exponential_in
    from infogap.derive.family import Family
    from infogap.numeric.compiler import compile_formulas

    assert isinstance(FAMILIES["normal"], Family)
    assert exponential_in(formulas.a).cdf.has(special.Expm1)
    assert compile_formulas((formulas.error(),), ()).calls == {"number"}
