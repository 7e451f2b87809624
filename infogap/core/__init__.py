"""Exact expressions, balls, calculus and a prover. Nothing here knows of classification."""
