"""The derived formulas as numbers: one compiler, a table of functions per backend, and certified search."""
