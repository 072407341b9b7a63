"""Finds steps by meaning and by words."""
