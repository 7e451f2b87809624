"""Deciding statements about real numbers. `decide` is the way in."""
