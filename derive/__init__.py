"""Symbolic only: the notation, laws, typed densities, info-gap models, and formulas in closed form."""
