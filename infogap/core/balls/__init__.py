"""Expressions as rigorous enclosures: the compiler, its tables of functions, and the sign of a constant."""
