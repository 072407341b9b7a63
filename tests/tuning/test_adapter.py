"""The adapter's trial in real llama.cpp. A file of zeros stands in for the training, which needs torch."""

import gguf
import numpy as np
import pytest

from bddassist.tuning import worker
from bddassist.tuning.pairs import Pair, Split
from bddassist.tuning.trial import Comparison
from tests.tuning.theatre import step


def write_idle_adapter(job):
    *_, file = job.args
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_tensor("blk.0.attn_q.weight.lora_a", np.zeros((8, 576), np.float32))
    writer.add_tensor("blk.0.attn_q.weight.lora_b", np.zeros((576, 8), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def tune(theatre, language_model, monkeypatch):
    from bddassist.tuning.adapter import tune_adapter

    monkeypatch.setattr(worker, "apart", write_idle_adapter)
    pairs = [Pair("the show is called off", step(theatre, "the performance is cancelled"), "model")]

    def run():
        with theatre.tuned.training() as scratch:
            return tune_adapter(theatre, Split(pairs, pairs, frozenset()), language_model, scratch)

    return run


def test_an_adapter_is_used_only_once_it_has_passed(tune, theatre, language_model, monkeypatch):
    assert tune().objection == "it is no better"
    assert theatre.adviser(language_model) is language_model
    assert not list(theatre.tuned.folder.iterdir())
    monkeypatch.setattr(Comparison, "objection", None)
    tune()
    assert theatre.adviser(language_model).identity != language_model.identity
    theatre.tuned.reset()
    assert theatre.adviser(language_model) is language_model
