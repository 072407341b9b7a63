"""A small racing game."""
