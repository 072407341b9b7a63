"""Tells what a comment says about the step below it from what heads a whole section of the file."""

import re
from collections.abc import Sequence

_MARKS = "#/*=~- \t\r"
_RULE = re.compile(r"\s*[#/*=~ -]*[#/*=~-]{4}\s*")
_HEADING = re.compile(r"^\W*(?:end)?region\b|editor-fold|[#/*=~-]{3} ?\w.*[#/*=~-]{3}")
_FOR_TOOLS = re.compile(r"@|pylint:|noqa|type:|fmt:|noinspection")
_DISABLED_STEP = re.compile(r"@(?:\w+\.)?(?:given|when|then|step|and|but)\(", re.IGNORECASE)


def doc_and_heading(comment: Sequence[str]) -> tuple[str, str]:
    """From the lines of a comment, with their marks. A heading is a banner, a region or in capitals."""
    texts = [line.strip(_MARKS) for line in comment]
    if any(map(_DISABLED_STEP.match, texts)):
        return "", ""
    rules = [at for at, line in enumerate(comment) if _RULE.fullmatch(line)]
    doc: list[str] = []
    heading: list[str] = []
    for at, (line, text) in enumerate(zip(comment, texts, strict=True)):
        is_framed = bool(rules) and rules[0] < at < rules[-1]
        is_shouted = text.isupper() and not any(doc)
        if not _FOR_TOOLS.match(text):
            (heading if is_framed or is_shouted or _HEADING.search(line) else doc).append(text)
    return "\n".join(doc).strip(), " ".join(heading).strip()
