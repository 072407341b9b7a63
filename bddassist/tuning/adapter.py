"""Trains a LoRA adapter for the second opinion, and puts it to use if the matcher does better with it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path

import gguf
import numpy as np
import psutil

from bddassist.llm.llama import LlamaModel
from bddassist.llm.turns import Turn
from bddassist.llm.weights import CONTEXT_TOKENS
from bddassist.matching.consulting import Consultant
from bddassist.matching.question import SYSTEM
from bddassist.tuning import worker
from bddassist.tuning.pairs import Split
from bddassist.tuning.progress import shown
from bddassist.tuning.questions import Answered, questions_for
from bddassist.tuning.trial import Advice, Comparison, Trial
from bddassist.workspace import Workspace
from step_index.errors import UserError

ROUNDS = 3
MOST_QUESTIONS, MOST_ASKED = 1000, 100  # to train on; to try the model alone on
BYTES_A_WEIGHT = 2.6  # 16 bits, and room for the gradients of a few short prompts


def tune_adapter(workspace: Workspace, split: Split, model: LlamaModel, scratch: Path) -> Comparison:
    assert model.file
    require_trainable(model.file)
    questions = questions_for(split.taught, workspace.matcher, ROUNDS)[:MOST_QUESTIONS]
    file = scratch / "adapter.gguf"
    worker.apart(partial(worker.train_adapter, model.file, examples(questions, model), file))
    trial = Trial(workspace, split)
    asked = questions_for([c.pair for c in trial.cases if not c.absent][:MOST_ASKED], workspace.matcher, 1)
    grades, advice = [], []
    for name, adviser in (("model in use", workspace.adviser(model)), ("adapted model", model.adapted(file))):
        answers = [
            np.argmax(adviser.choose(SYSTEM, question.prompt, len(question.priors))) == answer
            for question, answer in shown(asked, f"Asking the {name}")
        ]
        consultant = Consultant.calibrated(adviser)
        advice.append(Advice(len(asked), int(sum(answers)), consultant.weight))
        grades.append(trial.grades(f"Trying the {name}", workspace.index.encoder, consultant))
    comparison = trial.compare(*grades)
    if not comparison.objection:
        file.replace(workspace.tuned.adapter(model))
    return replace(comparison, alone=(advice[0], advice[1]))


def examples(questions: Sequence[Answered], model: LlamaModel) -> list[worker.Example]:
    """In llama.cpp's own tokens, so that training sees exactly what the model will be asked."""
    template = model.engine.template
    return [
        (
            template.tokens([Turn("system", SYSTEM), Turn("user", question.prompt)], CONTEXT_TOKENS),
            template.plain_tokens(str(answer))[-1:],
        )
        for question, answer in questions
    ]


def require_trainable(file: Path) -> None:
    reader = gguf.GGUFReader(file)
    if (architecture := reader.fields[gguf.Keys.General.ARCHITECTURE].contents()) != "llama":
        raise UserError(
            f"{file.stem} is a {architecture} model, and adapters are made only for Llama's architecture.",
            "Name a Llama or SmolLM2 model with --llm.",
        )
    weights = sum(prod(map(int, tensor.shape)) for tensor in reader.tensors)
    needed, free = weights * BYTES_A_WEIGHT / 1e9, psutil.virtual_memory().available / 1e9
    if needed > free:
        raise UserError(
            f"Training {file.stem} takes about {needed:.1f} GB of memory, and {free:.1f} GB is free.",
            "Close other programs, or choose a smaller model.",
        )
