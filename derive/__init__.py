"""Symbolic only: notation, the grammar, special functions, families and the paper's formulas."""
