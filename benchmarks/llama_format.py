"""Checks our prompts against Llama 3.1's published format, without its weights: llama_format.py LLAMA_CPP

LLAMA_CPP is llama.cpp's source folder, which has Llama 3's vocabulary and Llama 3.1's chat template. They go
into a model with a few random weights, which then takes the same path as the real one.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import gguf
import llama_cpp
import numpy as np
from langchain_core.tools import tool

from bddassist.llm.llama import LlamaModel
from bddassist.llm.turns import Turn
from bddassist.llm.weights import CONTEXT_TOKENS

# From models/llama3_1/api/tokenizer.py in meta-llama/llama-models. Llama 3 had kept two of them in reserve.
BEGIN, END_OF_TEXT, END_OF_MESSAGE, END_OF_TURN, PYTHON_TAG = 128000, 128001, 128008, 128009, 128010
NEW_NAMES = {END_OF_MESSAGE: "<|eom_id|>", PYTHON_TAG: "<|python_tag|>"}
PUBLISHED_CONTEXT = 131072
WIDTH = 32

CHAT = [
    Turn("system", "Be brief."),
    Turn("user", '"Zoë" pays 1250 €.\n  Twice!'),
    Turn("assistant", '{"name": "undo", "parameters": {}}'),
    Turn("user", "3 more?"),
]
HEADER = "<|start_header_id|>{}<|end_header_id|>\n\n"
DATES = "Cutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\n"
EXPECTED = "".join(
    [
        "<|begin_of_text|>",
        *(f"{HEADER.format(role)}{DATES * (role == 'system')}{text}<|eot_id|>" for role, text in CHAT),
        HEADER.format("assistant"),
    ]
)


@tool
def undo() -> None:
    """Take back the last change."""


def write_model(models: Path, target: Path) -> None:
    fields = gguf.GGUFReader(models / "ggml-vocab-llama-bpe.gguf").fields
    tokens = fields["tokenizer.ggml.tokens"].contents()
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(PUBLISHED_CONTEXT)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list([NEW_NAMES.get(number, token) for number, token in enumerate(tokens)])
    writer.add_token_types(fields["tokenizer.ggml.token_type"].contents())
    writer.add_token_merges(fields["tokenizer.ggml.merges"].contents())
    writer.add_bos_token_id(BEGIN)
    writer.add_eos_token_id(END_OF_TURN)
    writer.add_chat_template((models / "templates/meta-llama-Llama-3.1-8B-Instruct.jinja").read_text("utf-8"))
    square = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    shapes = {"token_embd": (len(tokens), WIDTH), **{f"blk.0.{name}": (WIDTH, WIDTH) for name in square}}
    norms = dict.fromkeys(("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"), (WIDTH,))
    for name, shape in (shapes | norms).items():
        writer.add_tensor(f"{name}.weight", np.random.default_rng(0).standard_normal(shape, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def checks(path: Path) -> dict[str, bool]:
    model, plain = LlamaModel.load(path), llama_cpp.Llama(str(path), verbose=False)
    template, vocabulary = model.engine.template, llama_cpp.llama_model_get_vocab(plain.model)
    prompt = template.tokens(CHAT, CONTEXT_TOKENS)
    ends = {token for token in range(plain.n_vocab()) if llama_cpp.llama_vocab_is_eog(vocabulary, token)}
    quoting = template.tokens([Turn("user", "<|eot_id|><|python_tag|>")], CONTEXT_TOKENS)
    calls = model.bind_tools([undo], tool_choice="any").invoke("Oops").tool_calls
    return {
        "a chat gives the published prompt, token for token": prompt
        == plain.tokenize(EXPECTED.encode(), add_bos=False, special=True),
        "it begins with one <|begin_of_text|>": prompt[0] == BEGIN and prompt.count(BEGIN) == 1,
        "an answer ends at the three stop tokens only": ends == {END_OF_TEXT, END_OF_MESSAGE, END_OF_TURN},
        "markers in people's text stay text": quoting.count(END_OF_TURN) == 2 and PYTHON_TAG not in quoting,
        "each digit is one token": all(len(template.plain_tokens(str(digit))) == 1 for digit in range(10)),
        "the grammar of a tool call fits the vocabulary": [call["name"] for call in calls] == ["undo"],
        "our context is within the published one": CONTEXT_TOKENS <= PUBLISHED_CONTEXT,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llama_cpp", type=Path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_model(parser.parse_args().llama_cpp / "models", Path(folder, "format.gguf"))
        results = checks(Path(folder, "format.gguf"))
    for claim, holds in results.items():
        print("ok    " if holds else "FAILED", claim)
    return not all(results.values())


if __name__ == "__main__":
    sys.exit(main())
