import pytest


@pytest.fixture(autouse=True, scope="session")
def session_folders(tmp_path_factory):
    """Keeps fixtures that outlive one test out of the user's folders. Downloaded models are shared."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BDDASSIST_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("BDDASSIST_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BDDASSIST_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def gguf():
    """SmolLM2-135M-Instruct."""
    pytest.importorskip("llama_cpp", reason="llama.cpp is not installed")
    from tests.smollm import smollm

    return smollm()


@pytest.fixture(scope="session")
def language_model(gguf):
    from bddassist.llm.llama import LlamaModel

    return LlamaModel.load(gguf)
