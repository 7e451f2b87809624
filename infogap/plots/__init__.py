"""Figures. Each function draws on the axes `ax`, or on new ones, and returns them."""

from infogap.plots.paper import crossing, densities, envelope, operating_curves
from infogap.plots.samples import error_by_prior, histograms, roc
from infogap.plots.slides import boundary, error_reject

__all__ = [
    "boundary",
    "crossing",
    "densities",
    "envelope",
    "error_by_prior",
    "error_reject",
    "histograms",
    "operating_curves",
    "roc",
]
