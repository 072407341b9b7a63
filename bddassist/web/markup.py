"""Puts text on the page as text. Streamlit reads most strings as Markdown, labels included."""

import re
from collections.abc import Iterable
from typing import Literal

import streamlit as st
from markupsafe import Markup

from step_index.errors import UserError

Tone = Literal["plain", "quiet", "success", "warning", "error"]
PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes, bare links and arrows are found after escapes are resolved; a word joiner hides them.
REWRITTEN = re.compile(r":(?=\S)|(?<=\S)@|(?<=www)(?=\.)|[-<>~](?=[-=>])", re.IGNORECASE)


def plain(text: str) -> str:
    """For a label, caption, title or tooltip: Markdown that shows as exactly this text, on one line."""
    return PUNCTUATION.sub(r"\\\g<0>", REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split())))


def tag(name: str, style: str, *content: str | Iterable[str]) -> Markup:
    """An HTML element with a class from style.css. Content is escaped, unless it came from here."""
    parts = (part if isinstance(part, str) else Markup().join(part) for part in content)
    return Markup('<{0} class="{1}">{2}</{0}>').format(name, style, Markup().join(parts))


def show(*elements: Markup) -> None:
    st.html(tag("div", "bdd", elements))


def note(text: str, tone: Tone = "plain") -> Markup:
    return tag("div", f"note {tone}", text)


def show_error(error: UserError) -> None:
    show(note(str(error), "error"))


def diff(text: str) -> Markup:
    """A unified diff, with each file's name in place of its header."""
    lines = []
    in_hunk = False
    rows = text.splitlines()
    for line, following in zip(rows, [*rows[1:], ""], strict=False):
        if line.startswith("--- ") and following.startswith("+++ "):
            in_hunk = False
            lines.append(tag("div", "file", following[4:].removeprefix("b/")))
        elif line.startswith("@@"):
            lines += [tag("div", "quiet", " ⋯")] if in_hunk else []
            in_hunk = True
        elif in_hunk:
            lines.append(tag("div", {"+": "added", "-": "removed"}.get(line[:1], "quiet"), line))
    return tag("div", "code diff", lines)
