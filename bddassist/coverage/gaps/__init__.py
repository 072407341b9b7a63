"""Scenarios worth adding."""
