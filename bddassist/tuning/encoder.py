"""Tunes the step index's encoder, and puts it to use if the matcher does better with it."""

from functools import partial
from pathlib import Path
from random import Random

from bddassist.tuning import worker
from bddassist.tuning.batches import Batch, dealt, some_view
from bddassist.tuning.pairs import Split, function_of
from bddassist.tuning.samples import with_other_values
from bddassist.tuning.trial import Comparison, Trial
from bddassist.workspace import WEIGHTS, Workspace
from step_index.search.encoder import Encoder
from step_index.search.index import StepIndex

ROUNDS = 4
CORRECTION_WEIGHT = 3  # only these show how the project's own people talk


def tune_encoder(workspace: Workspace, split: Split, scratch: Path) -> Comparison:
    """Always from the shipped weights, so that a correction that was forgotten leaves no trace."""
    batches = batches_for(split, workspace.index)
    worker.apart(partial(worker.train_encoder, WEIGHTS / "encoder", batches, scratch))
    trial = Trial(workspace, split)
    before = trial.grades("Trying the encoder in use", workspace.index.encoder)
    comparison = trial.compare(before, trial.grades("Trying the tuned encoder", Encoder(scratch)))
    if not comparison.objection:
        target = workspace.tuned.encoder(workspace.encoder)
        target.parent.mkdir(exist_ok=True)
        for name in ("tokenizer.json", target.name):  # the network last: it is in use once it is there
            (scratch / name).replace(target.with_name(name))
        workspace.refresh()
    return comparison


def batches_for(split: Split, index: StepIndex) -> list[Batch]:
    random, entries = Random(0), {entry.definition: entry for entry in index.entries}
    pairs = [p for p in split.taught for _ in range(CORRECTION_WEIGHT if p.source == "correction" else 1)]
    batches = []
    for _ in range(ROUNDS):
        rows = []
        for pair in random.sample(pairs, len(pairs)):
            entry = entries[pair.step.definition]
            request = with_other_values(pair.request, pair.step, entry, random)
            rows.append((function_of(entry.definition), request, some_view(entry.views, random)))
        # Steps of one file are the most alike, so they make the best rivals.
        rows.sort(key=lambda row: row[0][0])
        fresh = [batch for batch in dealt(rows) if len(batch) > 1]
        batches += random.sample(fresh, len(fresh))
    return batches
