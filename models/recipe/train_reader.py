"""Trains the reader on each request beside its step and the look-alikes that search finds for it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Regex, Tokenizer, pre_tokenizers
from torch.nn import functional

from bddassist.matching.layout import Pair, Tokens, alone, batch, lay_out, request_tokens
from bddassist.matching.request import Request
from bddassist.matching.slots import Expectation, expectations
from bddassist.matching.values import read_value
from bddassist.tuning.networks.descent import descend
from bddassist.tuning.networks.export import export
from models.recipe.libraries import Example, Library, Mark
from models.recipe.network import BASE, MASKED, Network
from models.recipe.noise import Noise
from step_index.model import STEP_TYPES, StepType
from step_index.search.encoder import Encoder
from step_index.search.entry import Entry
from step_index.search.index import StepIndex

COMMONEST_TOKENS, COMMONEST_WORDS = 20_000, 85_000  # of any kind; lower-case whole words
RIVALS = 3
RIVAL_WEIGHTS = (8, 5, 3, 2, 1.5, 1, 1, 1, 0.5, 0.5)
REQUESTS_A_BATCH = 16
RATE = 1.2e-4
TYPE_ASKED = 0.5  # the share of requests that are also read alone


@dataclass(frozen=True)
class Group:
    """One request beside a few steps, of which only the first may be right."""

    pairs: list[Pair]
    answerable: bool
    request_length: int
    answers: list[list[tuple[int, int]]]  # for each slot of the right step, the positions that give its value
    type: StepType | None  # if given, the last pair is the request alone


def train_reader(libraries: list[Library], noise: Noise, rounds: int, encoder: Encoder, folder: Path) -> None:
    tokenizer, vocabulary = _small_tokenizer(libraries)
    network = Network(vocabulary)
    indexed = [(library, StepIndex(library.entries, encoder)) for library in libraries]
    batches = []
    for _ in range(rounds):
        groups = [group for pair in indexed for group in _groups(*pair, noise, tokenizer)]
        batches += _batches(groups, noise.random)
    descend(network, batches, lambda groups: _losses(network, groups), RATE)
    export(network, _inputs(batches[0]), ["relevance", "pointers", "types"], folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _batches(groups: list[Group], random: Random) -> list[list[Group]]:
    """Of about equal lengths, so that little is padding."""
    groups.sort(key=lambda group: max(len(pair.ids) for pair in group.pairs) + random.uniform(0, 16))
    batches = [groups[i : i + REQUESTS_A_BATCH] for i in range(0, len(groups), REQUESTS_A_BATCH)]
    return random.sample(batches, len(batches))


def _small_tokenizer(libraries: list[Library]) -> tuple[Tokenizer, list[int]]:
    """DeBERTa's 128,000 tokens would be most of the file: keep the commonest, and those our data uses."""
    file = hf_hub_download(BASE, "tokenizer.json")
    whole, description = Tokenizer.from_file(file), json.loads(Path(file).read_text("utf-8"))
    texts = [example.read()[0] for library in libraries for example in library.examples]
    texts += [entry.document for library in libraries for entry in library.entries]
    used = {token for encoding in whole.encode_batch(texts) for token in encoding.ids}
    pieces = description["model"]["vocab"]
    letters = {i for i, (piece, _) in enumerate(pieces) if len(piece) == 1 and ord(piece) < 0x500}
    words = {i for i, (piece, _) in enumerate(pieces[:COMMONEST_WORDS]) if re.fullmatch("▁[a-z]+", piece)}
    vocabulary = sorted({*range(COMMONEST_TOKENS), *words, *used, *letters})
    description["model"]["vocab"] = [pieces[i] for i in vocabulary]
    description["added_tokens"], description["post_processor"] = [], None
    tokenizer = Tokenizer.from_str(json.dumps(description))
    # A value may start or end at any digit or punctuation mark.
    cuts = pre_tokenizers.Split(Regex(r"▁?(\d+|[^\p{L}\p{M}\d▁])"), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), cuts])
    return tokenizer, vocabulary


def _groups(library: Library, index: StepIndex, noise: Noise, tokenizer: Tokenizer) -> list[Group]:
    entries = noise.usage(library)
    verbatim = filter(None, (noise.verbatim(library) for _ in range(len(library.examples) // 25)))
    groups = []
    # Values are harder to learn than steps, and cheaper: they need no rivals.
    drills = [
        e for e in library.examples if e.target is not None and noise.chance(0.45 * e.marked.count("«"))
    ]
    tasks = [*((e, RIVALS) for e in (*library.examples, *verbatim)), *((e, 0) for e in drills)]
    for example, rivals in ((noise.request(example, library), rivals) for example, rivals in tasks):
        text, marks = example.read()
        request = Request(text)
        asked = request_tokens(tokenizer, request)
        others = _rivals(example, library, index, noise)[:rivals] if rivals else []
        steps = [entries[i] for i in (example.target, *others) if i is not None]
        pairs = [lay_out(tokenizer, request, asked, entry, expectations(entry)) for entry in steps]
        answers = [] if example.target is None else _answers(request, asked, pairs[0], steps[0], marks)
        type = example.type if rivals and noise.chance(TYPE_ASKED) else None
        if pairs:
            pairs += [alone(asked)] if type else []
            groups.append(Group(pairs, example.target is not None, len(asked.ids), answers, type))
    return groups


def _rivals(example: Example, library: Library, index: StepIndex, noise: Noise) -> list[int]:
    """Near steps that the request does not mean. Given and When often say the same, so they are no rivals."""
    right = None if example.target is None else library.entries[example.target]
    across_types = noise.chance(0.3) and right is not None

    def is_rival(entry: Entry) -> bool:
        definition = entry.definition
        if right and (entry.sentence == right.sentence or definition.function == right.definition.function):
            return False
        other_side = (definition.written_as == "then") != (example.type == "then")
        return definition.serves(example.type) or (across_types and other_side)

    hits = index.search(example.read()[0], len(RIVAL_WEIGHTS), is_rival)
    drawn = sorted(zip(hits, RIVAL_WEIGHTS, strict=False), key=lambda pair: noise.random.expovariate(pair[1]))
    return [int(hit.definition.id) for hit, _ in drawn]


def _answers(
    request: Request, asked: Tokens, pair: Pair, entry: Entry, marks: dict[int, Mark]
) -> list[list[tuple[int, int]]]:
    def positions(mark: Mark | None, expected: Expectation, options: dict[int, str]) -> list[tuple[int, int]]:
        if mark is None or (expected.slot.choices and not mark.value.strip()):
            return [(0, 0)]
        found = [(place, place) for place, option in options.items() if option.strip() == mark.value.strip()]
        start, end = mark.span
        if start < end:
            value = read_value(request.text[start:end], expected, request.text[end:])
            own_words = [(asked.at(start) + 1, asked.at(end - 1) + 1)]
            if not found or (value and value.text == mark.value):
                # Only a closed choice may stand in for words that give the value themselves.
                return own_words + found if expected.slot.choices else own_words
        return found or [(0, 0)]

    return [
        positions(marks.get(i), *slot)
        for i, slot in enumerate(zip(expectations(entry), pair.options, strict=True))
    ]


def _inputs(groups: list[Group]) -> dict[str, torch.Tensor]:
    return {
        name: torch.from_numpy(array) for name, array in batch([p for g in groups for p in g.pairs]).items()
    }


def _losses(network: Network, groups: list[Group]) -> torch.Tensor:
    """Choosing among the steps and "none", judging each step alone, pointing at values, telling the type."""
    relevances, pointers, types = network(**_inputs(groups))
    choosing = judging = pointing = typing = torch.zeros(())
    first = 0
    for group in groups:
        last = first + len(group.pairs) - 1
        own = relevances[first : last if group.type else last + 1]
        if group.type:
            typing = typing - types[last].log_softmax(0)[STEP_TYPES.index(group.type)] * 0.5
        right = torch.arange(len(own)) < group.answerable
        if len(own) > 1:
            with_none = torch.cat([own, torch.zeros(1)])
            choosing = choosing - with_none.log_softmax(0)[0 if group.answerable else -1]
            judging = judging + functional.binary_cross_entropy_with_logits(own, right.float())
        for logits, options, answers in zip(
            pointers[first], group.pairs[0].options, group.answers, strict=False
        ):
            closed = torch.full(logits.shape[1:], MASKED)
            closed[[*range(group.request_length + 1), *options]] = 0
            starts, ends = (logits + closed).log_softmax(1)
            pointing = pointing - torch.stack([starts[a] + ends[b] for a, b in answers]).logsumexp(0) * 0.7
        first = last + 1
    return torch.stack([choosing, judging, pointing, typing]) / len(groups)
