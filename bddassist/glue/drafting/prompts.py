"""What the two agents are told. Each sees only what it needs, since a model on a CPU reads slowly."""

import re
import textwrap
from collections.abc import Sequence

from bddassist.glue.code.snippet import Snippet, snippet
from bddassist.glue.code.syntax import Language, children, dedented, parse, walk
from bddassist.glue.drafting.explorer import Reach
from bddassist.glue.drafting.similar import Example
from bddassist.glue.drafting.site import Site
from bddassist.glue.queue import MissingStep

INTERPRETER = "You explain one step of a test scenario. Answer in one short sentence."
DEVELOPER = (
    "You write the body of one test step, using only the calls that are listed or shown. Answer with code. "
    "To see a class or function first, answer only SHOW and its name; for other steps, FIND and words."
)
LONGEST_CODE = 500  # characters
_REQUEST = re.compile(r"(SHOW|FIND):? +(.{1,80})")


def to_interpreter(missing: MissingStep) -> str:
    lines = []
    for place in missing.places[:1]:
        lines += [f"Feature: {place.feature}", _short(place.story, 160), f"Scenario: {place.scenario}"]
        around = place.steps[max(0, place.at - 3) : place.at + 3]
        lines += [f"{type.capitalize()} {_short(text, 120)}" for type, text in around]
    lines += [f"The tester notes: {_short(missing.step.comment, 300)}"] * bool(missing.step.comment)
    verb = {"given": "set up", "when": "do", "then": "check"}[missing.step.type]
    return "\n".join([*filter(None, lines), "", f"What must the step “{missing.step.example}” {verb}?"])


def to_developer(
    site: Site,
    intent: str,
    examples: Sequence[Example],
    calls: Sequence[Reach],
    looked_up: Sequence[str],
    suggestion: str,
) -> str:
    step, fence = site.step, f"```{site.language}"
    parts = [
        f"{each.step.type.capitalize()} {each.step.sentence}\n{fence}\n{cut(each.function.code)}\n```"
        for each in examples
    ]
    if calls:
        parts.append(
            "\n".join(
                ["Calls, likeliest first:", *(".".join([*c.receiver, c.symbol.signature]) for c in calls)]
            )
        )
    given = ", ".join(f"{each.type[-1]} " * site.is_java + each.name for each in site.arguments)
    task = [
        f"Write the body of: {step.type.capitalize()} {step.sentence}",
        intent,
        f"Its arguments: {given or 'none'}",
    ]
    if step.table_columns:
        task.append(f"It has a table with the columns {', '.join(step.table_columns)}.")
    if suggestion:
        task.append(f"Keep this draft if it is right, or mend it:\n{fence}\n{cut(suggestion)}\n```")
    return "\n\n".join([*parts, *looked_up, "\n".join(filter(None, task))])


def to_repair(prompt: str, code: str, faults: Sequence[str]) -> str:
    """It begins with the first prompt, which the model then need not read again."""
    listed = "\n".join(_short(fault, 300) for fault in faults[:3])
    return f"{prompt}\n\nThis is wrong:\n```\n{cut(code)}\n```\n{listed}\nWrite it again, corrected."


def request_in(answer: str) -> tuple[str, str] | None:
    found = _REQUEST.fullmatch(answer.strip())
    return (found[1], found[2]) if found else None


def code_in(answer: str, language: Language) -> Snippet:
    """Models wrap code in fences, and often write the whole function."""
    fenced = re.search(r"```\w*\n(.*?)(```|\Z)", answer, re.DOTALL)
    code = textwrap.dedent(fenced[1] if fenced else answer).strip("\n").rstrip()
    top = children(parse(code, language))
    if top and top[-1].type in (
        "function_definition",
        "decorated_definition",
        "method_declaration",
        "class_declaration",
    ):
        functions = (n for n in walk(top[-1]) if n.type in ("function_definition", "method_declaration"))
        if function := next(functions, None):
            code = "\n".join(map(dedented, children(function.child_by_field_name("body"))))
    return snippet(code, language)


def cut(code: str) -> str:
    return code if len(code) <= LONGEST_CODE else code[:LONGEST_CODE].rpartition("\n")[0] + "\n..."


def _short(text: str, width: int) -> str:
    return " ".join(text.split())[:width]
