"""One run of fine-tuning: the pairs, then the encoder, then the adapter."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from bddassist.tuning import report
from bddassist.tuning.encoder import tune_encoder
from bddassist.tuning.gathering import gather
from bddassist.tuning.pairs import Split, function_of
from bddassist.tuning.report import Finding
from bddassist.workspace import Workspace
from step_index.errors import UserError

if TYPE_CHECKING:
    from bddassist.llm.llama import LlamaModel
    from bddassist.llm.model import LanguageModel

Part = Literal["encoder", "adapter"]
FEWEST_STEPS = 4
FEWEST_HELD_OUT = 3  # fewer wins than this never beat luck


def tune(
    workspace: Workspace,
    model: "LanguageModel | None",
    *,
    reworder: "LanguageModel | None",
    only: Part | None = None,
    most_steps: int | None = None,
) -> Iterator[tuple[str, Finding]]:
    """Each part is settled before the next begins, so stopping a run keeps what it has gained."""
    if only == "adapter":
        _adaptable(model)
    with workspace.tuned.training() as scratch:
        split, rejected = gather(workspace, reworder, most_steps)
        yield "pairs", report.of_pairs(split, rejected)
        _require_enough(split)
        if only != "adapter":
            yield "encoder", report.of_comparison("encoder", tune_encoder(workspace, split, scratch))
        if only != "encoder":
            try:
                yield "adapter", _adapter(workspace, split, model, scratch)
            except UserError as error:
                if only:
                    raise
                yield "adapter", report.of_omission("adapter", str(error))


def _adapter(workspace: Workspace, split: Split, model: "LanguageModel | None", scratch: Path) -> Finding:
    local = _adaptable(model)
    from bddassist.tuning.adapter import tune_adapter  # needs llama.cpp, which the encoder does not

    return report.of_comparison("adapter", tune_adapter(workspace, split, local, scratch))


def _adaptable(model: "LanguageModel | None") -> "LlamaModel":
    if not (model and model.file):
        raise UserError(
            "An adapter needs a language model that runs on this computer.",
            "Name a GGUF file with --llm, or fetch the default model: bddassist models download llama",
        )
    return cast("LlamaModel", model)


def _require_enough(split: Split) -> None:
    steps = {function_of(pair.step.definition) for pair in split.taught}
    if len(steps) < FEWEST_STEPS:
        raise UserError(
            "This project has too few steps to train on some and to test on others.",
            "The shipped models serve a small project well. Try again when it has grown.",
        )
    if sum(pair.source != "rule" for pair in split.held_out) < FEWEST_HELD_OUT:
        raise UserError(
            "There is too little to learn from: rules bring no new words, so tuning on them gains nothing.",
            "Name a language model with --llm to reword the steps, "
            "or try again once people have made twenty corrections or so in the chat.",
        )
