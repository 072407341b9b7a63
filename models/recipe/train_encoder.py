"""Tunes the sentence encoder to put a request near its step, against the other steps of its library."""

from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from torch.nn import functional

from models.recipe.descent import descend
from models.recipe.export import export
from models.recipe.libraries import Library
from models.recipe.noise import Noise

BASE = "sentence-transformers/all-MiniLM-L6-v2"
STEPS_A_BATCH = 48
SHARPNESS = 20
RATE = 8e-5


class Pooled(torch.nn.Module):
    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        vectors = self.model({"input_ids": tokens, "attention_mask": mask})["sentence_embedding"]
        return vectors.reshape(-1, self.model.get_embedding_dimension())


def train_encoder(libraries: list[Library], noise: Noise, rounds: int, folder: Path) -> None:
    model = SentenceTransformer(BASE, device="cpu").eval()  # no dropout: the noise is in the data
    model[0].auto_model.embeddings.requires_grad_(False)
    network = Pooled(model)

    def tokenise(texts: list[str]) -> dict[str, torch.Tensor]:
        encoded = model.tokenizer(texts, padding=True, truncation=True, max_length=40, return_tensors="pt")
        return {"tokens": encoded["input_ids"], "mask": encoded["attention_mask"]}

    def embed(texts: list[str]) -> torch.Tensor:
        """In three groups by length, to pad less."""
        order = torch.tensor([len(text) for text in texts]).argsort()
        groups = [network(**tokenise([texts[i] for i in group])) for group in order.chunk(3)]
        return torch.cat(groups).float()[order.argsort()]

    def loss_of(pairs: list[tuple[str, str]]) -> torch.Tensor:
        requests, steps = (embed(list(texts)) for texts in zip(*pairs, strict=True))
        return functional.cross_entropy(SHARPNESS * requests @ steps.T, torch.arange(len(pairs)))

    batches = [batch for _ in range(rounds) for library in libraries for batch in _batches(library, noise)]
    noise.random.shuffle(batches)
    descend(network, batches, loss_of, RATE)
    export(network, tokenise(["a request", "a step and some more"]), ["vectors"], folder)
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _batches(library: Library, noise: Noise) -> list[list[tuple[str, str]]]:
    """Every request once, and no step twice in a batch."""
    entries, batches = noise.usage(library), []
    for example in noise.random.sample(library.examples, len(library.examples)):
        if example.target is None:
            continue
        batch = next((b for b in batches if example.target not in b and len(b) < STEPS_A_BATCH), None)
        if batch is None:
            batches.append(batch := {})
        views = entries[example.target].views
        view = views[0] if noise.chance(0.6) else noise.random.choice(views)
        batch[example.target] = (noise.request(example, library).read()[0], view)
    return [list(batch.values()) for batch in batches if len(batch) >= 12]
