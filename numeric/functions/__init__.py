"""Derived formulas as Python functions for numpy, mpmath and Arb."""
