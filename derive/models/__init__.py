"""The info-gap models: what is uncertain, and how far it may move at each horizon."""
