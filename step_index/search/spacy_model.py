"""Finds spaCy's small English model, or fetches its official build from conda-forge: PyPI has none."""

import asyncio
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

from step_index.errors import UserError
from step_index.folders import models_folder

NAME = "en_core_web_sm"
PACKAGE = f"spacy-model-{NAME} 3.8.*"


def installed() -> Path | None:
    """The folder that BDDASSIST_SPACY_MODEL names, else an installed package, else our download."""
    package = find_spec(NAME)
    places = [
        os.environ.get("BDDASSIST_SPACY_MODEL"),
        *((package and package.submodule_search_locations) or ()),
        models_folder() / NAME,
    ]
    found = (config.parent for place in places if place for config in Path(place).glob("**/config.cfg"))
    return next(found, None)


def download() -> Path:
    """The model's folder, fetched first (13 MB) if it is not here yet."""
    if folder := installed():
        return folder
    target = models_folder() / NAME
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            asyncio.run(_fetch(Path(scratch)))
            next(Path(scratch).glob("**/config.cfg")).parent.replace(target)
    except Exception as error:  # rattler's errors share no base class
        if not installed():  # another process may have been quicker
            cause = str(error).strip().rpartition("\n")[2].strip().removeprefix("Caused by: ")
            raise UserError(
                f"spaCy's English model could not be downloaded ({cause}).",
                f"Connect to the internet and try again, or unpack {NAME} 3.8 from "
                f"https://spacy.io/models/en into {target}.",
            ) from error
    return target


async def _fetch(folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=folder / "listing")
    records = await gateway.query(["conda-forge"], ["noarch"], [PACKAGE], recursive=False)
    newest = max(records[0], key=lambda record: record.version)
    await download_and_extract(Client.default_client(), newest.url, folder / "package", newest.sha256)
