"""Tables of reference values, and the checking of other software against them."""
