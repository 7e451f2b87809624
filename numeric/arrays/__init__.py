"""Densities, tails and robust thresholds on float64 arrays."""
