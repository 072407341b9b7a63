"""Makes GGUF files of the SmolLM2 models from their makers' safetensors, for tests and benchmarks.

    python -m tests.smollm 1.7B Q4_K_M

llama.cpp's own converter knows every architecture and needs torch; this one knows Llama's and needs numpy.
"""

import bddassist  # noqa: F401  (sets up OpenMP, which llama_cpp loads)

# isort: split
import ctypes
import json
import sys
import tempfile
from pathlib import Path

import gguf
import llama_cpp
import numpy as np
import platformdirs
import safetensors
from huggingface_hub import hf_hub_download


def smollm(size="135M", quantization="Q8_0"):
    """The path of the GGUF file, which is made once and kept in the user's cache folder."""
    folder = platformdirs.user_cache_path("bddassist-tests", ensure_exists=True)
    path = folder / f"SmolLM2-{size}-Instruct-{quantization}.gguf"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            full, small = Path(scratch, "full.gguf"), Path(scratch, "small.gguf")
            convert(f"HuggingFaceTB/SmolLM2-{size}-Instruct", full)
            quantize(full, small, quantization)
            small.replace(path)
    return path


def convert(repository, target):
    def fetch(name):
        return Path(hf_hub_download(repository, name)).read_bytes()

    config = json.loads(fetch("config.json"))
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(writer, json.loads(fetch("tokenizer.json")), json.loads(fetch("tokenizer_config.json")))
    add_weights(writer, fetch("model.safetensors"), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer, tokenizer, settings):
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if token in special else "NORMAL"] for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def add_weights(writer, weights, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(safetensors.deserialize(weights)):
        values = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), gguf.GGMLQuantizationType.BF16)
        if heads := rotary_heads.get(name.split(".")[-2]):
            # transformers keeps the two halves of each head apart; llama.cpp interleaves them.
            values = values.reshape(heads, 2, -1, config["hidden_size"]).swapaxes(1, 2)
        values = values.reshape(tensor["shape"])
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight",)),
            values.astype(np.float16) if values.ndim == 2 else values,
        )


def quantize(source, target, quantization):
    llama_cpp._logger.set_verbose(False)
    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantization}")
    if llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(settings)):
        raise RuntimeError(f"llama.cpp could not quantize {source}")


if __name__ == "__main__":
    print(smollm(*sys.argv[1:]))
