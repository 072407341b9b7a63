"""Drafts the code of missing steps."""
