from pathlib import Path

from bddassist.llm import hub


def test_the_model_server_loads_the_file_that_is_downloaded_for_it():
    compose = (Path(__file__).parents[2] / "compose.yaml").read_text("utf-8")
    assert f"/models/{hub.DEFAULT.folder.name}/{hub.DEFAULT.file}\n" in compose
