"""Opens a GGUF file with llama.cpp: on the GPU as far as it fits, and not at all where it cannot work."""

import os
from pathlib import Path

import llama_cpp
import psutil

from step_index.errors import UserError

CONTEXT_TOKENS = 4096
GPU_LAYERS = (-1, 24, 16, 8, 0)  # all of them, then ever fewer
WORKING_BYTES = 2**30  # beside the weights: the context, and the rest of the application
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def open_model(path: Path) -> llama_cpp.Llama:
    has_gpu = llama_cpp.llama_supports_gpu_offload()
    for layers in GPU_LAYERS if has_gpu else (0,):
        if not layers:
            _check_memory(path)
        try:
            return llama_cpp.Llama(
                str(path),
                n_ctx=CONTEXT_TOKENS,
                n_batch=512 if layers else 32,  # the limit is checked between batches
                n_gpu_layers=layers,
                n_threads=_cores(),
                n_threads_batch=_cores(),
                verbose=False,
            )
        except ValueError:  # llama.cpp does not say why
            continue
    raise UserError(
        f"{path.name} could not be loaded: it is damaged, is no GGUF model, or needs more memory.",
        f"Delete it from {path.parent} and download it again, or choose a smaller model.",
    )


def _check_memory(path: Path) -> None:
    """Weights are mapped, so without this a model that is too large loads, and then stalls the computer."""
    needed, memory = path.stat().st_size + WORKING_BYTES, psutil.virtual_memory().total
    if CONTAINER_LIMIT.is_file() and (limit := CONTAINER_LIMIT.read_text("ascii").strip()).isdecimal():
        memory = min(memory, int(limit))
    if needed > memory:
        raise UserError(
            f"{path.name} needs {needed / 1e9:.1f} GB of memory, and there are {memory / 1e9:.1f} GB.",
            "Choose a smaller model, or one on a server.",
        )


def _cores() -> int:
    """Those that this process may use: a thread too many holds up the others."""
    physical = psutil.cpu_count(logical=False) or 1
    return min(physical, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else physical
