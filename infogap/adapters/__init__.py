"""Distributions that come from sympy, sympy.stats and scipy.stats."""
