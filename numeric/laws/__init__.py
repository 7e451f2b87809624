"""A law's density and tails in balls."""
