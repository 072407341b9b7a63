"""Reads a project's Python and Java code, without running it."""
