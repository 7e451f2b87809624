"""Distributions of one variable: how a family is declared, the catalogue, and laws built from others."""
