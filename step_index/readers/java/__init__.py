"""Reads Java source through tree-sitter."""
