"""Keeps vectors and semantic roles between runs, by text, so that only new texts are analysed."""

import json
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import faiss
import numpy as np

from step_index.folders import keep_in_cache
from step_index.search.encoder import Vectors
from step_index.search.syntax import Roles


@dataclass
class Analyses:
    vectors: dict[str, Vectors] = field(default_factory=dict)
    roles: dict[str, Roles] = field(default_factory=dict)

    @classmethod
    def load(cls, file: Path) -> Self:
        """Empty if the file is absent or damaged: it is only a cache."""
        try:
            with np.load(file) as stored:
                index = faiss.deserialize_index(stored["index"])
                texts, roles = json.loads(stored["listing"].tobytes())
            return cls(
                dict(zip(texts, index.reconstruct_n(), strict=True)),
                {
                    text: Roles(tuple(p), tuple(a), tuple(b), negated)
                    for text, (p, a, b, negated) in roles.items()
                },
            )
        except (OSError, EOFError, BadZipFile, KeyError, ValueError, RuntimeError):
            return cls()

    def save(self, file: Path, index: faiss.Index) -> None:
        """`index` holds our vectors, in order."""
        listing = json.dumps(
            [list(self.vectors), {text: [*vars(roles).values()] for text, roles in self.roles.items()}]
        )
        packed = BytesIO()
        np.savez(
            packed, index=faiss.serialize_index(index), listing=np.frombuffer(listing.encode(), np.uint8)
        )
        keep_in_cache(file, packed.getvalue())
