"""Finds steps by meaning and by words."""

import os

# onnxruntime otherwise reports to its makers from the moment it is imported, whatever its API is told.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
