"""Figures. Each function draws on the axes `ax`, or on new ones, and returns them."""

from infogap.plots.thresholds import crossing, densities, envelope, operating_curves

__all__ = ["crossing", "densities", "envelope", "operating_curves"]
