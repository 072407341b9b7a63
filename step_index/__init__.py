"""Knows the steps of a behave, pytest-bdd or Cucumber-JVM project without running its code."""
