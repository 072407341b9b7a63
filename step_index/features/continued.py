"""Steps that go on in further indented lines, which pytest-bdd allowed until version 8."""

import re
import textwrap

from step_index.features.document import DocString

_KEYWORD = r"(?:Given|When|Then|And|But)\ "
_CONTINUED = re.compile(
    rf"""^[ \t]*(?P<mark>"{{3}}|`{{3}}) (?s:.*?) ^[ \t]*(?P=mark)
       | ^(?P<indent>[ \t]*) {_KEYWORD} .*\n
         (?![ \t]*(?:[|@#]|"{{3}}|`{{3}}|Examples:|{_KEYWORD}))
         (?P<rest>(?P=indent)[ \t]+\S.* (?:\n(?:[ \t\r]*\n)*(?P=indent)[ \t]+\S.*)*)""",
    re.MULTILINE | re.VERBOSE,
)


def without_continuations(text: str) -> tuple[str, dict[int, DocString]]:
    """The text with those lines left blank, and the lines as doc strings, by the line of their step."""
    lines, taken = text.split("\n"), {}
    line = at = 0
    for found in _CONTINUED.finditer(text):
        if rest := found["rest"]:
            line, at = line + text.count("\n", at, found.start("rest")), found.start("rest")
            count = rest.count("\n") + 1
            content = textwrap.dedent(rest.replace("\r", ""))
            taken[line] = DocString(content, "", line + 1, line + count, marked=False)
            lines[line : line + count] = [""] * count
    return "\n".join(lines), taken
