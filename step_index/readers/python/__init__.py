"""Follows what Python modules do when imported, without running them.

It walks the syntax tree over its own model of values. Only operations on plain data are really
carried out, from a fixed list; anything else gives UNKNOWN, and the work is bounded.
"""
