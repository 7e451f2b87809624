"""Densities and cdfs that users type: checked, normalised, and given both tails."""
