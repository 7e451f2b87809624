"""Text, sympy objects and Python numbers as exact expressions, and expressions as text again."""
