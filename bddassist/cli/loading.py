"""The language model, for commands that wait for it."""

from typing import TYPE_CHECKING

from bddassist.cli.notices import tell
from bddassist.llm.loader import ModelLoader

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel


def load_model(choice: str, *, explain_absence: bool = False) -> "LanguageModel | None":
    """Says first if text will leave the computer."""
    loader = ModelLoader(choice)
    tell(loader.status.notice)
    model = loader.wait()
    if explain_absence:
        tell(loader.status.message)
    return model
