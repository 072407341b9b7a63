"""Turns a request in plain words into a step with its values."""
