"""Tells weight files apart by their content, whatever they are called."""

import hashlib
from pathlib import Path

SAMPLES = 256
SAMPLE_BYTES = 2**14


def fingerprint(path: Path) -> str:
    """From samples all through the file: hashing gigabytes would delay every start."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as stream:
        for start in range(0, size, max(SAMPLE_BYTES, size // SAMPLES)):
            stream.seek(start)
            digest.update(stream.read(SAMPLE_BYTES))
    return digest.hexdigest()[:20]
