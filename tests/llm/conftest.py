import pytest
from huggingface_hub import constants

from tests.llm.local_hub import serving


@pytest.fixture
def hub_server(monkeypatch, tmp_path):
    monkeypatch.setenv("BDDASSIST_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    with serving() as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield server
