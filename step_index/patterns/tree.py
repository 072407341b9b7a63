"""The structure of a regular expression, as far as wording and the shortcuts of matching need it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, takewhile

MOST_CHOICES = 200
MOST_CHOICES_IN_A_CLASS = 4


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class AnyOf:
    """One character of a class."""

    source: str


@dataclass(frozen=True, slots=True)
class Group:
    options: tuple["Sequence", ...]
    source: str = ""
    number: int | None = None  # None captures nothing
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Repeat:
    node: "Node"
    least: int
    most: int | None
    span: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Echo:
    """A back-reference, by number or name."""

    group: str


Node = Text | AnyOf | Group | Repeat | Echo
Sequence = tuple[Node, ...]

_TOKEN = re.compile(
    r"""(?P<repeat>(?:[?*+]|\{(?:\d+,?\d*|,\d*)\})[?+]?)
      | (?P<silent>[$^]|\\[AZzbBG]|\(\?[a-zA-Z0-9-]+\)|\(\?\#[^)]*\))
      | \\(?P<code>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[^}]*\}|0[0-7]{0,2}|[0-7]{3}|[afnrtv])
      | \(\?P=(?P<echo>\w+)\) | \\(?P<numbered_echo>[1-9]\d?)
      | (?P<look>\(\?<?[=!])
      | (?P<plain>\(\?(?:[a-zA-Z-]*:|>|\(\w+\)))
      | (?P<capture>\((?:\?P?<(?P<name>\w+)>)?)
      | (?P<end>[|)])
      | (?P<any>\.|\\[dDsSwWX]|\\[pP](?:\{[^}]*\}|\w)
              | \[\^?\]?(?:\\.|\[(?:\\.|[^]\\])*\](?=[^[]*\])|[^]\\])*\])
      | \\(?P<escaped>.)
      | (?P<text>[^\\()\[|.?*+{^$]+(?![?*+{])|.)""",
    re.VERBOSE | re.DOTALL,
)
# Python has no classes within classes: there "[" is an ordinary member.
_FLAT_CLASS = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*\]", re.DOTALL)
_LISTED_CLASS = re.compile(r"\[(?!\^)((?:\\\W|[^\\\[-])+)\]")
_BLANKS = {Text(" "), *map(AnyOf, (r"\s", r"[\s]", r"[ \t]", r"[ \t-\r]", r"[[ \t-\r]]"))}
_BOUNDS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def parse_regex(source: str, *, nested_classes: bool = False, verbose: bool = False) -> Group:
    return _Parser(source, nested_classes, verbose).group()


class _Parser:
    def __init__(self, source: str, nested_classes: bool, verbose: bool) -> None:
        self.source = source
        self.nested_classes = nested_classes
        self.verbose = verbose
        self.at = 0
        self.captures = 0

    def group(self, number: int | None = None, name: str | None = None) -> Group:
        begin = previous = self.at
        options: list[list[Node]] = [[]]
        while token := _TOKEN.match(self.source, self.at):
            start, self.at = token.span()
            if token[0] == ")":
                return Group(tuple(map(tuple, options)), self.source[begin:start], number, name)
            if token[0] == "|":
                options.append([])
            elif token["repeat"] and options[-1]:
                options[-1].append(Repeat(options[-1].pop(), *_bounds(token[0]), (previous, self.at)))
            elif node := self._node(token):
                options[-1].append(node)
                previous = start
        return Group(tuple(map(tuple, options)), self.source[begin:], number, name)

    def _node(self, token: re.Match[str]) -> Node | None:
        match token.lastgroup:
            case "capture":
                self.captures += 1
                return self.group(self.captures, token["name"])
            case "plain":
                return self.group()
            case "look":
                self.group()
            case "echo" | "numbered_echo":
                return Echo(token[token.lastgroup])
            case "any":
                if not self.nested_classes and (flat := _FLAT_CLASS.match(self.source, token.start())):
                    self.at = flat.end()
                return _character_class(self.source[token.start() : self.at])
            case "code":
                return Text(token[0].encode().decode("unicode_escape"))
            case "escaped":
                return Text(token["escaped"])
            case "text":
                return self._verbose_text(token) if self.verbose else Text(token[0])
        return None

    def _verbose_text(self, token: re.Match[str]) -> Text | None:
        text, comment, _ = token[0].partition("#")
        if comment:
            self.at = (self.source + "\n").index("\n", token.start() + len(text))
        return Text("".join(text.split())) if text.strip() else None


def _bounds(repeat: str) -> tuple[int, int | None]:
    if repeat[0] in _BOUNDS:
        return _BOUNDS[repeat[0]]
    least, comma, most = repeat[1 : repeat.index("}")].partition(",")
    return int(least or 0), int(most) if most else None if comma else int(least)


def _character_class(source: str) -> Node:
    """A few listed characters, as in [Tt]he, are alternatives like any other."""
    if listed := _LISTED_CLASS.fullmatch(source):
        members = dict.fromkeys(re.findall(r"\\?(.)", listed[1], re.DOTALL))
        if len(members) <= MOST_CHOICES_IN_A_CLASS:
            return Group(tuple((Text(member),) for member in members), source)
    return AnyOf(source)


def children(node: Node) -> Iterator[Node]:
    if isinstance(node, Repeat):
        yield node.node
    elif isinstance(node, Group):
        for option in node.options:
            yield from option


def descendants(node: Node) -> Iterator[Node]:
    for child in children(node):
        yield child
        yield from descendants(child)


def is_capture(node: Node) -> bool:
    return isinstance(node, Group) and node.number is not None


def outermost_captures(node: Node) -> list[Group]:
    found = []
    for child in children(node):
        found += [child] if isinstance(child, Group) and child.number else outermost_captures(child)
    return found


def is_blank(node: Node) -> bool:
    if isinstance(node, Repeat):
        return is_blank(node.node)
    return not isinstance(node, Group) and node in _BLANKS


def all_texts(node: Node) -> list[str] | None:
    """Everything that the node matches, or None if that is open-ended or too much to list."""
    if is_blank(node):
        return [" ", ""] if isinstance(node, Repeat) and not node.least else [" "]
    match node:
        case Text(text):
            return [text]
        case Repeat(inner, least, 1):
            texts = all_texts(inner)
            return texts if texts is None or least else list(dict.fromkeys([*texts, ""]))
        case Group(options):
            found: list[str] = []
            for option in options:
                texts = [""]
                for item in option:
                    endings = all_texts(item)
                    if endings is None or len(found) + len(texts) * len(endings) > MOST_CHOICES:
                        return None
                    texts = [start + ending for start, ending in product(texts, endings)]
                found += texts
            return list(dict.fromkeys(found))
    return None


def required_words(root: Group, *, ends_line: bool) -> list[str]:
    """Whole words that every matching line holds, so that most patterns need not be tried on it."""
    if len(root.options) > 1:
        return []
    text = "".join(node.text if isinstance(node, Text) else "\0" for node in root.options[0])
    return [word for word in (text if ends_line else text + "\0").split() if "\0" not in word]


def literal_ends(source: str) -> tuple[str, str, str]:
    """The plain text that it begins with, the rest, and the text that it ends with. No | may be outermost."""
    tokens = list(_TOKEN.finditer(source))

    def is_literal(token: re.Match[str]) -> bool:
        return token.lastgroup in ("text", "escaped", "silent")

    def text_of(literals: list[re.Match[str]]) -> str:
        return "".join(token["text"] or token["escaped"] or "" for token in literals)

    head = list(takewhile(is_literal, tokens))
    if head and tokens[len(head) :] and tokens[len(head)]["repeat"]:
        head.pop()
    rest = tokens[len(head) :]
    tail = [] if "(?=" in source else list(takewhile(is_literal, reversed(rest)))[::-1]
    return text_of(head), "".join(token[0] for token in rest[: len(rest) - len(tail)]), text_of(tail)
