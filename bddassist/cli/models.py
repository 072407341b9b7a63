"""`bddassist models`: lists the models on this computer, and downloads them."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from bddassist.cli.notices import tell
from bddassist.llm import hub
from bddassist.llm.loader import NO_LLAMA_CPP
from step_index.errors import UserError
from step_index.folders import models_folder


@dataclass(frozen=True)
class Listed:
    name: str
    description: str
    path: str | None  # None until it is downloaded


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "download"), default="list")
    parser.add_argument(
        "model",
        nargs="?",
        default="syntax",
        help="what to download: syntax (the default; small, and always needed), "
        f"llama ({hub.DEFAULT_NAME}, {hub.DEFAULT_SIZE}), or a hub model as OWNER/REPOSITORY[/FILE.gguf]",
    )
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(options: Namespace) -> int:
    if options.action == "download":
        print(f"Ready: {_download(options.model)}")
    elif options.json:
        print(json.dumps([asdict(model) for model in _listed()], indent=2))
    else:
        for model in _listed():
            place = model.path or f"not downloaded; to fetch it: bddassist models download {model.name}"
            print(f"{model.name}: {model.description}\n  {place}")
        if not find_spec("llama_cpp"):
            print(NO_LLAMA_CPP)
    return 0


def _listed() -> list[Listed]:
    from step_index.search import spacy_model

    syntax, default = spacy_model.installed(), hub.DEFAULT.downloaded()
    others = sorted(path for path in models_folder().glob("*--*/**/*.gguf") if path != default)
    return [
        Listed("syntax", "spaCy's small English model, always needed", str(syntax) if syntax else None),
        Listed(
            "llama",
            f"{hub.DEFAULT_NAME}, {hub.DEFAULT_SIZE}, the default language model",
            str(default) if default else None,
        ),
        *(
            Listed(path.relative_to(models_folder()).as_posix().replace("--", "/", 1), "for --llm", str(path))
            for path in others
        ),
    ]


def _download(name: str) -> Path:
    if name == "syntax":
        from step_index.search import spacy_model

        if not spacy_model.installed():
            tell("Downloading spaCy's English model (13 MB)…")
        return spacy_model.download()
    model = hub.DEFAULT if name == "llama" else hub.HubModel.named(name)
    if not model:
        raise UserError(f"There is no model {name}.", "Name syntax, llama or OWNER/REPOSITORY[/FILE.gguf].")
    with tqdm(desc=name, unit="B", unit_scale=True, delay=0.5) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return model.download(show)
