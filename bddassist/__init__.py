"""A private, local assistant for behaviour-driven testing."""

import os

# Spinning OpenMP threads make llama.cpp many times slower whenever another program wants a core.
# The setting is read when the first library that uses OpenMP loads, hence here.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# onnxruntime otherwise reports to its makers from the moment it is imported, whatever its API is told.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
