"""Starts llama.cpp's own server on loopback, for tests and benchmarks."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.llm.loopback import free_port, wait_for

PROGRAM = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))


@contextmanager
def llama_server(gguf, *options):
    """Its address."""
    port = free_port()
    command = [PROGRAM, "--model", gguf, "--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096"]
    with subprocess.Popen([*command, "--log-disable", *options]) as process:
        try:
            wait_for(f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
