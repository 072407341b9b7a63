"""Goes on training the shipped encoder, from the weights in its ONNX file: nothing is downloaded."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, Transformer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from bddassist.tuning.batches import Batch
from bddassist.tuning.networks.contrast import contrast
from bddassist.tuning.networks.export import export

RATE = 5e-5
MINI_LM = {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "intermediate_size": 1536}


def train_encoder(shipped: Path, batches: Sequence[Batch], folder: Path) -> None:
    network = contrast(restored(shipped), batches, RATE)
    # On the shipped file's own grid of 7 bits, most small changes would be rounded back to where they began.
    export(network, network.sample, ["vectors"], folder, finely=True)
    shutil.copyfile(shipped / "tokenizer.json", folder / "tokenizer.json")


def restored(folder: Path) -> SentenceTransformer:
    network = BertModel(BertConfig.from_dict(MINI_LM))
    network.load_state_dict({**network.state_dict(), **_weights(folder / "model.onnx")})
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]")
    # Windows cannot delete a file that is still mapped.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        modules = [Transformer(scratch), Pooling(network.config.hidden_size), Normalize()]
    return SentenceTransformer(modules=modules, device="cpu")


def _weights(file: Path) -> dict[str, torch.Tensor]:
    """By their names in BertModel."""
    graph = onnx.load(file).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def exact(name: str) -> torch.Tensor:
        if not name.endswith("_quantized"):
            return torch.tensor(stored[name])
        scale, zero = (stored[name.replace("_quantized", part)] for part in ("_scale", "_zero_point"))
        return torch.tensor((stored[name].astype(np.float32) - zero) * scale)

    weights = {
        name.removeprefix("model.0.model.").removesuffix("_quantized"): exact(name)
        for name in stored
        if name.endswith((".weight", ".bias", ".weight_quantized"))
    }
    for node in graph.node:
        if node.op_type == "MatMulInteger":  # its matrix is transposed, and has lost its name to the node
            weights[".".join([*node.name.split("/")[3:-1], "weight"])] = exact(node.input[1]).T
    return weights
