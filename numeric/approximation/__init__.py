"""The robust-satisficing threshold as an explicit formula in the demand, with a certified error bound."""
