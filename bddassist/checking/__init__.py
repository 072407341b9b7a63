"""Undefined, ambiguous, unused and near-duplicate steps."""
