"""Decodes Java's string literals."""

import re
import textwrap

_ESCAPE = re.compile(r"\\(u+[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_SIMPLE = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "s": " ", "\n": ""}


def decode(literal: str) -> str:
    body = _text_block(literal) if literal.startswith('"""') else literal[1:-1]
    # Java spells a character beyond the basic plane as two escapes.
    return _ESCAPE.sub(_unescaped, body).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text_block(literal: str) -> str:
    lines = literal[3:-3].replace("\r\n", "\n").split("\n")[1:]
    # The line of the closing mark counts towards the indentation even when it is blank.
    dedented = textwrap.dedent("\n".join(lines) + "|")[:-1]
    return "\n".join(line.rstrip() for line in dedented.split("\n"))


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 4:
        return chr(int(code[-4:], 16))
    return chr(int(code, 8)) if code[0] in "01234567" else _SIMPLE.get(code, code)
