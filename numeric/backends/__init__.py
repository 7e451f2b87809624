"""Each backend is a table from the names that compiled formulas call to functions on its own numbers."""
