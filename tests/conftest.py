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
