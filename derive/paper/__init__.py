"""The formulas of the paper and of Bayes decision theory, derived once for all densities."""
