"""The scenario being written, and its way into and out of feature files."""
