"""Trains what ships in bddassist/matching/weights: `python -m models.recipe`."""

SEED = 1
