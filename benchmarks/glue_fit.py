"""Fits the weights with which a step's possible calls are ranked: glue_fit.py FOLDER...

Give it only the projects that are developed on, never those that are scored.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
from glue_cases import cases, hidden, opened_copy
from scipy.optimize import minimize
from scipy.special import expit

from bddassist.glue.drafting.explorer import uses_of
from bddassist.glue.drafting.graph import Means, Work, gather
from bddassist.glue.drafting.ranking import WEIGHTS
from bddassist.glue.drafting.similar import similar_steps
from bddassist.glue.revision import Revision

MOST_CASES = 90  # of one project, so that a large one does not outweigh the others
DECAY = 0.3


def samples(folder):
    """For each hidden step, the evidence for each candidate call and whether the original made it."""
    with opened_copy(folder) as workspace:
        found = cases(workspace)
        for case in random.Random(0).sample(found, min(MOST_CASES, len(found))):
            with hidden(workspace, case) as (missing, *_):
                revision, means = Revision(workspace.project), Means(workspace.index)
                examples = similar_steps(revision, means.index, missing, missing.step.example)
                evidence = gather(Work(revision, missing, means, examples=tuple(examples)))
                made = {use.key for use in uses_of(case.function.body)}
                yield evidence.features(), [each.key in made for each in evidence.candidates]


def fit(found):
    """Logistic regression."""
    names = list(found[0][0])
    x = np.vstack([np.column_stack([*map(columns.get, names), np.ones(len(y))]) for columns, y in found if y])
    y = np.concatenate([y for _, y in found]).astype(float)

    def loss(weights):
        logits = x @ weights
        cost = np.logaddexp(0, logits).sum() - y @ logits + DECAY * weights[:-1] @ weights[:-1]
        return cost, x.T @ (expit(logits) - y) + 2 * DECAY * np.append(weights[:-1], 0)

    weights = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip([*names, "bias"], weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    weights = fit([sample for folder in parser.parse_args().folders for sample in samples(folder)])
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
