"""Whether a formula can be a density: nowhere negative, and of finite mass."""

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from infogap.core.balls.compiler import Unsupported, compile_formulas
from infogap.core.balls.exact import relation, shortest
from infogap.core.balls.precision import FIRST_BITS, working
from infogap.core.calculus.integrand import Integrand
from infogap.core.calculus.limits import INFINITIES, Approach
from infogap.core.calculus.sampling import mp, value_of
from infogap.core.effort import attempt
from infogap.core.language.atoms import unfold
from infogap.core.language.logic import declared, ordered, plain, rising
from infogap.core.language.printing import shown
from infogap.core.prover.intervals import OpenInterval
from infogap.core.prover.parameters import throughout
from infogap.core.prover.proof import Budget, Proof
from infogap.derive.notation import x
from infogap.derive.typed.splitting import Section, between
from infogap.errors import InputError

_SAMPLES = 200


def require_nonnegative(section: Section, complaint: str) -> None:
    """Prove it, refuse the formula with `complaint`, or leave a condition."""
    interval, facts = section.interval, section.interval.facts
    factors = sp.Mul.make_args(section.formula)
    signs = [attempt(2, lambda f=factor: interval.sign(f, weak=True)) for factor in factors]
    open_part = sp.Mul(*(sign or factor for sign, factor in zip(signs, factors, strict=True)))
    if not open_part.has(x):
        if facts.settle(open_part) < 0:
            raise InputError(f"{complaint} {between(interval)}")
        return
    if (points := interval.polynomial_zeros(open_part)) is not None:
        for point in points:
            if open_part.xreplace({x: point}) < 0:
                raise InputError(f"{complaint} at x = {shown(shortest(open_part < 0, {x: point})[x])}")
        return
    if not section.formula.free_symbols - {x} and not facts.symbols:
        for sample in interval.points({}, _SAMPLES):
            if value_of(open_part, sample) < 0:
                raise InputError(f"{complaint} at x = {mp.nstr(sample[x], 6)}")
    limits = attempt(2, interval.monotone_limits, open_part)
    if limits is None or sp.nan in limits:
        is_proved = attempt(2, _is_proved_nonnegative, open_part, interval) if facts.symbols else None
        if not is_proved:
            facts.claims.append(throughout(sp.Ge(open_part, 0), interval.low, interval.high))
        return
    for limit, end in zip(limits, interval.ends, strict=True):
        if facts.sign(limit) == -1:
            raise InputError(f"{complaint} as x nears {shown(end.point)}")
        if facts.sign(limit) is None:
            facts.claims.append(relation(unfold(limit), ">="))


def _is_proved_nonnegative(formula: Expr, interval: OpenInterval) -> bool:
    """For all parameters. A formula with none is left to the checks in balls."""
    goal = ordered(0, unfold(formula, only_elementary=True))
    return bool(decide_on(interval, goal, Budget(solver=1, depth=2, refutes=False)))


def decide_on(interval: OpenInterval, goal: Boolean, budget: Budget) -> Proof:
    """For every x in the interval, and all parameters that meet its assumptions."""
    from infogap.core.prover.deciding import decide  # most formulas need not wait for Z3 to load

    pairs = (interval.low, x), (x, interval.high)
    inside = [rising(*pair) for pair in pairs if not set(pair) & set(INFINITIES)]
    signs = [test for symbol in interval.facts.symbols for test in declared(symbol)]
    return decide(plain(goal), [*signs, *map(plain, (*inside, *interval.facts.given))], budget)


def infinite_mass(end: Approach) -> InputError:
    return InputError(f"the density has no finite mass: its integral diverges as x nears {shown(end.point)}")


def has_finite_mass(section: Section) -> bool:
    """True if it has, given the facts; False if that is undecided. One that has not is refused."""
    return all([_converges(section, end) for end in section.interval.ends])  # noqa: C419 (either end may refuse)


def _converges(section: Section, end: Approach) -> bool:
    """By comparison with 1/t, and then with 1/(t·log t), as t → ∞."""
    facts = section.interval.facts
    if end.point not in INFINITIES and attempt(1, lambda: end.glimpse(section.formula).is_finite):
        return True
    if not facts.symbols and attempt(2, _has_bounded_end, section.formula, end):
        return True
    t = sp.Dummy(positive=True)
    moved, slope = (-end.side * t, 1) if end.point in INFINITIES else (end.point + end.side / t, t**-2)
    factors = sp.Mul.make_args(facts.renamed(unfold(section.formula).xreplace({x: moved}) * slope * t))
    for scale, offset in ((sp.log(t), 0), (sp.log(sp.log(t)), 1)):
        orders = [attempt(1, _order, factor, scale, t) for factor in factors if factor.has(t)]
        order = sp.nan if None in orders else sp.Add(*orders)
        if order is sp.nan and None not in orders:
            order = attempt(2, _order, sp.Mul(*factors), scale, t)
        if order is None or order is sp.nan:
            return False
        side = facts.settle(sp.expand(-facts.restored(order) - offset))
        if side < 0:
            raise infinite_mass(end)
        if side > 0:
            return True
    ratio = attempt(2, sp.limit, sp.Mul(*factors) * sp.log(t), t, sp.oo)
    if ratio is not None and ratio != 0 and not ratio.has(t, sp.Limit, sp.AccumBounds, sp.nan):
        raise infinite_mass(end)
    return False


def _has_bounded_end(formula: Expr, end: Approach) -> bool:
    """From the expansions that quadrature uses, which are much quicker than sympy's limits."""
    edge = end.point if end.point in INFINITIES else sp.S.Zero
    try:
        with working(FIRST_BITS):
            program = compile_formulas((formula if edge else formula.xreplace({x: end.point + x}),), (x,))
            return Integrand(program, (), ()).has_expansion(edge, end.side)
    except Unsupported:
        return False
    except InputError:
        raise infinite_mass(end) from None


def _order(factor: Expr, scale: Expr, t: Expr) -> Expr | None:
    """The limit of log|factor|/scale."""
    base, power = factor.as_base_exp()
    if power.has(t):
        limit = sp.limit(power * sp.log(base) / scale, t, sp.oo)
    elif base.has(sp.sin, sp.cos) and any(
        sp.limit(w.args[0], t, sp.oo).is_infinite for w in base.atoms(sp.sin, sp.cos)
    ):
        return None
    else:
        limit = sp.limit(sp.log(base**2) / 2 / scale, t, sp.oo)
        limit = limit * power if limit != 0 else limit
    if limit.has(t, sp.Limit, sp.AccumBounds, sp.zoo, sp.nan, sp.I):
        return None
    return None if limit.has(*INFINITIES) and limit not in INFINITIES else limit
