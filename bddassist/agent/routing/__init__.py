"""Tells what a message asks for, without a language model."""
