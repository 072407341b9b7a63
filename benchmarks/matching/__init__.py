"""Benchmarks of the matcher. Each takes a folder with a request set and its scorer, and one of checkouts."""
