"""Decisions by brute force on finitely many outcomes, importing nothing of infogap.

A table has a row per class and a column per outcome. Continuous classes become one by fine bins.
"""

import numpy as np
from scipy.optimize import brentq, linprog


def binned(laws, edges):
    """The table of frozen scipy distributions, with one more bin beyond each end."""
    return np.array([np.diff(law.cdf([-np.inf, *edges, np.inf])) for law in laws])


def bayes_risk(table, priors, loss):
    return ((table.T * priors) @ np.asarray(loss, dtype=float)).min(axis=1).sum()


def worst_risk(risks, lows, highs):
    """The inner maximum of Eq. 3, as a linear programme over the priors."""
    bounds = list(zip(np.maximum(lows, 0), np.minimum(highs, 1), strict=True))
    return -linprog(-np.asarray(risks), A_eq=[np.ones(len(risks))], b_eq=[1], bounds=bounds).fun


def robustness(risks, priors, widths, demand):
    """Eq. 3 for a rule with these class risks."""
    priors, widths = np.asarray(priors), np.asarray(widths)
    if demand < priors @ risks or demand >= max(risks):
        return 0 if demand < priors @ risks else np.inf

    def excess(alpha):
        return worst_risk(risks, priors - alpha * widths, priors + alpha * widths) - demand

    return brentq(excess, 0, 1 / widths.min(), xtol=1e-13)


def _risk_rows(table, loss):
    """z_x ≤ Σ_j Q_j·p_j(x)·L_ji for each outcome and action, in the variables (Q, z)."""
    loss, (_, outcomes) = np.asarray(loss, dtype=float), table.shape
    return np.vstack([np.hstack([-table.T * column, np.eye(outcomes)]) for column in loss.T])


def minimax_risk(table, loss, intervals=None):
    classes, outcomes = table.shape
    rows = _risk_rows(table, loss)
    return -linprog(
        [0] * classes + [-1] * outcomes,
        A_ub=rows,
        b_ub=np.zeros(len(rows)),
        A_eq=[[1] * classes + [0] * outcomes],
        b_eq=[1],
        bounds=[*(intervals or [(0, 1)] * classes), *[(None, None)] * outcomes],
    ).fun


def greatest_robustness(table, loss, priors, widths, demand):
    """The least horizon at which some priors have a Bayes risk of `demand`, over all randomised rules."""
    classes, outcomes = table.shape
    risk_rows, spread = _risk_rows(table, loss), -np.asarray(widths, dtype=float)[:, None]
    rows = [
        np.hstack([risk_rows, np.zeros((len(risk_rows), 1))]),
        [[0] * classes + [-1] * outcomes + [0]],
        *(np.hstack([side * np.eye(classes), np.zeros((classes, outcomes)), spread]) for side in (1, -1)),
    ]
    return linprog(
        [0] * (classes + outcomes) + [1],
        A_ub=np.vstack(rows),
        b_ub=[*np.zeros(len(risk_rows)), -demand, *priors, *-np.asarray(priors)],
        A_eq=[[1] * classes + [0] * (outcomes + 1)],
        b_eq=[1],
        bounds=[*[(0, 1)] * classes, *[(None, None)] * outcomes, (0, None)],
    ).fun


def class_risks(laws, regions, loss):
    """Of reported regions, from scipy's cdfs."""
    masses = np.array([[law.cdf(float(r.high)) - law.cdf(float(r.low)) for r in regions] for law in laws])
    return (masses @ np.array([r.chances for r in regions], dtype=float) * np.asarray(loss)).sum(axis=1)
