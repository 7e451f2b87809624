"""Thresholds in closed form, by general methods: logarithms, substitution, polynomial roots and Lambert W."""
