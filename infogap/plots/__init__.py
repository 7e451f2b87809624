"""Figures. Each function draws on the axes `ax`, or on new ones, and returns them."""

from infogap.plots.decisions import boundary, error_reject
from infogap.plots.thresholds import crossing, densities, envelope, operating_curves

__all__ = ["boundary", "crossing", "densities", "envelope", "error_reject", "operating_curves"]
