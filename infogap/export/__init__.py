"""A derivation, and its renderings as text, LaTeX, JSON, Python and C."""
