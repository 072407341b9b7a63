"""A private, local assistant for behaviour-driven testing."""
