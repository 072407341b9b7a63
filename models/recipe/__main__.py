"""Trains the encoder, the reader and the judge on a CPU, then picks the calibration questions."""

import argparse
from pathlib import Path
from random import Random

import torch

from models.recipe import SEED
from models.recipe.libraries import read_libraries
from models.recipe.noise import Noise
from models.recipe.pick_questions import pick_questions
from models.recipe.train_encoder import train_encoder
from models.recipe.train_judge import train_judge
from models.recipe.train_reader import train_reader
from step_index.search.encoder import Encoder

STAGES = ("encoder", "reader", "judge", "questions")

parser = argparse.ArgumentParser(prog="python -m models.recipe", description=__doc__)
parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
parser.add_argument("--rounds", type=int, default=2, help="passes over the data, each with other noise")
parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "bddassist/matching/weights")
options = parser.parse_args()

libraries = read_libraries()
taught = [library for library in libraries if not library.held_out]
held_out = [library for library in libraries if library.held_out]
torch.manual_seed(SEED)
if "encoder" in options.only:
    train_encoder(taught, Noise(taught, SEED), options.rounds, options.out / "encoder")
if "reader" in options.only:
    encoder = Encoder(options.out / "encoder")
    train_reader(taught, Noise(taught, SEED), options.rounds, encoder, options.out / "reader")
if "judge" in options.only:
    train_judge(held_out, Noise(held_out, SEED), options.out)
if "questions" in options.only:
    pick_questions(held_out, Random(SEED), options.out)
