"""What needs no torch."""

import json
import os
import shutil
import sys
from functools import partial

import pytest

from bddassist.cli.main import main
from bddassist.tuning import worker
from bddassist.workspace import WEIGHTS, Workspace
from step_index.errors import UserError
from tests.tuning.theatre import write_theatre

A_DOC_STRING = b"\x32\x01x"  # appended to an ONNX file, it changes the fingerprint and nothing else


def train(workspace, *options):
    return main(["train", "--project", str(workspace.project.root), "--llm", "off", *options])


def put_tuned_encoder(workspace):
    file = workspace.tuned.encoder(workspace.encoder)
    shutil.copytree(WEIGHTS / "encoder", file.parent)
    file.write_bytes(file.read_bytes() + A_DOC_STRING)
    return file


@pytest.fixture
def as_if_installed(monkeypatch):
    monkeypatch.setattr(worker, "EXTRA", ())


def test_without_the_extra_it_says_what_to_install_and_can_still_go_back(theatre, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "trl", None)
    assert train(theatre) == 2
    assert 'pip install "bddassist[train]"' in capsys.readouterr().err
    assert train(theatre, "--reset") == 0
    assert capsys.readouterr().out == "This project has no tuned models.\n"


def test_a_tuned_encoder_serves_only_its_own_index_until_it_is_reset(theatre, tmp_path, capsys):
    shipped = theatre.index.encoder
    file = put_tuned_encoder(theatre)
    theatre.refresh()
    assert theatre.index.encoder.fingerprint != shipped.fingerprint
    assert theatre.encoder is shipped
    assert Workspace(write_theatre(tmp_path / "other")).index.encoder is shipped
    assert not file.is_relative_to(theatre.project.root)
    assert train(theatre, "--list", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {"tuned": [str(file)]}
    assert train(theatre, "--reset") == 0
    theatre.refresh()
    assert theatre.index.encoder is shipped and not file.exists()


def test_an_encoder_tuned_from_other_shipped_weights_is_not_used(theatre):
    folder = put_tuned_encoder(theatre).parent
    folder.rename(folder.with_name("encoder-0123456789abcdef"))
    assert theatre.index.encoder is theatre.encoder


def test_a_damaged_encoder_is_named_with_the_way_back(theatre):
    put_tuned_encoder(theatre).write_bytes(b"cut sho")
    with pytest.raises(UserError, match="train --reset"):
        theatre.index  # noqa: B018


def test_a_damaged_adapter_is_named_with_the_way_back(theatre, language_model):
    with theatre.tuned.training():
        theatre.tuned.adapter(language_model).write_bytes(b"cut sho")
    with pytest.raises(UserError, match="train --reset"):
        theatre.adviser(language_model)


def test_one_run_at_a_time(theatre, capsys):
    with theatre.tuned.training():
        assert train(theatre, "--reset") == 2
    assert "being tuned already" in capsys.readouterr().err


def test_too_small_a_project_is_told_so(tmp_path, as_if_installed, capsys):
    (tmp_path / "features/steps").mkdir(parents=True)
    (tmp_path / "features/steps/one.py").write_text(
        'from behave import when\n@when("the bell rings")\ndef ring(context): pass\n', "utf-8"
    )
    assert train(Workspace(tmp_path)) == 2
    assert "too few steps" in capsys.readouterr().err


def test_with_neither_model_nor_corrections_no_time_is_wasted(theatre, as_if_installed, capsys):
    assert train(theatre) == 2
    assert "too little to learn from" in capsys.readouterr().err


def test_an_adapter_needs_a_local_model(theatre, as_if_installed, capsys):
    assert train(theatre, "--only", "adapter") == 2
    assert "runs on this computer" in capsys.readouterr().err


def test_a_training_process_that_dies_gives_a_message():
    with pytest.raises(UserError, match="want of memory"):
        worker.apart(partial(os._exit, 1))
