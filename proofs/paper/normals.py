"""The paper's propositions fail for normal densities too. Each finding here is computed in balls."""

from sympy import Expr, Rational

from infogap.core.balls.values import Value, to_digits
from infogap.core.calculus.search import search
from infogap.derive.notation import a, b
from infogap.derive.paper import formulas
from infogap.derive.paper.setting import Setting
from infogap.derive.reading import read_laws
from infogap.errors import Undecided
from infogap.numeric.thresholds.points import ExactPoint
from infogap.numeric.thresholds.solver import ThresholdSolver
from infogap.proofs.paper import printed

_DIGITS = 17
_EQUAL = (Rational(1, 2), Rational(1, 2))
_UNEQUAL = (Rational(1, 10), Rational(9, 10))


def _problem(second: str, prior: Expr, weights: tuple[Expr, Expr] = _EQUAL) -> ThresholdSolver:
    (class1, class2), _ = read_laws(["normal(0, 1)", second])
    return ThresholdSolver(Setting(class1, class2, prior, weights))


def _named(solver: ThresholdSolver) -> str:
    setting = solver.landscape.setting
    weights = " and ".join(map(str, setting.weights))
    return f"For {setting.class1} and {setting.class2}, weights {weights}, P = {setting.prior}"


def _ends(number: Value | Expr) -> tuple[Expr, Expr]:
    if not isinstance(number, Value):
        return number, number
    if not number.certified:
        raise Undecided("a value of the counterexample is not certified")
    return Rational(number.enclosure[0]), Rational(number.enclosure[1])


def _confirm(*rising: Value | Expr) -> None:
    """Each number is certainly below the next."""
    for index, later in enumerate(rising[1:]):
        if not _ends(rising[index])[1] < _ends(later)[0]:
            raise Undecided(f"the counterexample fails: {rising[index]} is not certainly below {later}")


def _value(solver: ThresholdSolver, formula: Expr, threshold: Expr) -> Value:
    place = ExactPoint(threshold)
    return to_digits(
        lambda: {0: solver.landscape.errors.evaluate(formula, Rational(0), place, place)}, _DIGITS
    )[0]


def no_crossing() -> str:
    solver = _problem("normal(2, 4)", Rational(9, 10), _UNEQUAL)
    first, second = Rational(-11, 4), Rational(-5, 2)
    limiting, bayes = solver.limiting(_DIGITS).threshold, solver.bayes(_DIGITS).threshold
    _confirm(limiting, first, second, bayes)
    nominal = [_value(solver, formulas.error(), point) for point in (first, second)]
    _confirm(*nominal)
    _confirm(_value(solver, a, first), _value(solver, b, first), _value(solver, b, second))
    return (
        f"{_named(solver)}: θl = {limiting:.6g} < {first} < {second} < θb = {bayes:.6g}. Yet the first has "
        f"the smaller nominal error, {nominal[0]:.9g} against {nominal[1]:.9g}, and the smaller "
        "max(ε1, ε2), so the two curves never cross."
    )


def best_outside_range() -> str:
    solver, demand, outside = (
        _problem("normal(2, 4)", Rational(5, 6), _UNEQUAL),
        Rational(99, 1000),
        Rational(-10),
    )
    limiting, bayes = solver.limiting(_DIGITS), solver.bayes(_DIGITS)
    _confirm(outside, limiting.threshold, bayes.threshold)
    _confirm(bayes.error, demand, limiting.error)
    rival = solver.robustness(demand, outside, _DIGITS).robustness
    # Above θl the worst prior is the lower one. If even its Bayes error among those thresholds is above
    # the demand at a horizon, then none of them is that robust.
    horizon = Rational(9, 100)
    start = _ends(limiting.threshold)[0]
    lowered = _problem("normal(2, 4)", (1 - horizon) * solver.landscape.setting.prior, _UNEQUAL)
    _confirm_error_above(lowered, start, _ends(bayes.threshold)[1], demand)
    _confirm(horizon, rival)
    return (
        f"{_named(solver)}, εc = {demand}: every threshold in range (6) has α̂ < {float(horizon)}, "
        f"and θ = {outside}, outside it, has α̂ = {rival:.10g}."
    )


def _confirm_error_above(solver: ThresholdSolver, start: Expr, end: Expr, level: Expr) -> None:
    """On a cell, ε1 is at least its value at the top and ε2 at least its value at the bottom."""

    def is_above(cell: tuple[ExactPoint, ExactPoint]) -> bool | None:
        return solver.landscape.errors.evaluate(formulas.error() - level, level, *cell[::-1]) > 0 or None

    def halves(cell: tuple[ExactPoint, ExactPoint]) -> list[tuple[ExactPoint, ExactPoint]]:
        centre = ExactPoint((cell[0].exact + cell[1].exact) / 2)
        return [(cell[0], centre), (centre, cell[1])]

    with solver.landscape.searching():
        leaves = search([(ExactPoint(start), ExactPoint(end))], is_above, halves, splits=2_500)
        if not all(leaf.finding for leaf in leaves):
            raise Undecided("the counterexample fails: the error is not certainly above the demand")


def mirrored_prior() -> str:
    solver, demand = _problem("normal(2, 1)", Rational(1, 5)), Rational(7, 100)
    best = solver.robust(demand, _DIGITS)
    _confirm(Rational(0), best.robustness, Rational(1))
    # θb rises with the prior, so the two ends of the enclosure of α̂ enclose the printed prior's θb.
    priors = (
        printed.PROP4_PRIOR.subs({printed.alpha: end, printed.P: Rational(1, 5)})
        for end in _ends(best.robustness)
    )
    thresholds = [_problem("normal(2, 1)", prior).bayes(_DIGITS).threshold for prior in priors]
    for threshold in thresholds:
        _confirm(threshold, best.threshold)
    return (
        f"{_named(solver)}, εc = {demand}: θrs = {best.threshold} with α̂ = {best.robustness}, "
        f"but the Bayes threshold of (1 − α̂)·P is {thresholds[0]}."
    )


def prior_without_mlr() -> str:
    solver, demand, rival = _problem("normal(1, 4)", Rational(2, 5)), Rational(19, 100), Rational(-12)
    best = solver.robust(demand, _DIGITS)
    _confirm(Rational(0), best.worst_prior, solver.landscape.setting.prior)
    errors = [_value(solver, formulas.error(end), rival) for end in _ends(best.worst_prior)]
    for error in errors:  # linear in the prior, so the ends of its enclosure suffice
        _confirm(error, demand)
    return (
        f"{_named(solver)}, εc = {demand}: θrs = {best.threshold} has error εc at (1 − α̂)·P = "
        f"{best.worst_prior}, where θ = {rival} has only {errors[0]:.6f}."
    )
