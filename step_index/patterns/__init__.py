"""Step patterns of every syntax: text to values, and values to text."""

from step_index.patterns.pattern import Pattern, Syntax, Values
from step_index.patterns.slots import Kind, Slot
from step_index.patterns.syntaxes import PatternError, compile_pattern

__all__ = ["Kind", "Pattern", "PatternError", "Slot", "Syntax", "Values", "compile_pattern"]
