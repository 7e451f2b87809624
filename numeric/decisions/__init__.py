"""Decisions beyond one rising threshold: K classes, losses, rejection, regions and other uncertainties."""
