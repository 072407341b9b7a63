"""Reads and edits the lines of a pytest-bdd test module that bind features."""

import ast
import json
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bddassist.scenarios.changes import FileEdit, line_end, read_text, split_lines
from step_index.suite import Suite


class BindingModule:
    """A test module, as it concerns one feature file."""

    def __init__(self, root: Path, suite: Suite, feature: Path) -> None:
        assert suite.test_module
        self.file = relative(suite.test_module, root)
        self._feature = feature
        self._before = self._text = read_text(root, self.file) or ""
        base = suite.base_folder or suite.test_module.parent
        self._reference = literal(relative(feature, base))

    @property
    def edit(self) -> FileEdit:
        return FileEdit(file=self.file, before=self._before, after=self._text)

    def binds_one_feature(self) -> bool:
        return sum(len(call.args) for call in self._calls("scenarios")) <= 1

    def is_bare(self) -> bool:
        """It has no steps or fixtures of its own, and imports none."""
        statements = self._tree().body
        imports = [ast.unparse(node) for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
        defined = [
            node for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign)
        ]
        return all(re.match(r"\w+ (pytest|pytest_bdd|pathlib|os)\b", line) for line in imports) and all(
            isinstance(node, ast.FunctionDef) and node.name.startswith("test") for node in defined
        )

    def retitle(self, old: str, new: str) -> None:
        for call in self._calls("scenario") if old != new else ():
            feature, title, *_ = [*call.args, *(keyword.value for keyword in call.keywords), call, call]
            if _string(title) == old and self._may_be_the_feature(feature):
                lines = split_lines(self._text)
                start = lines[title.lineno - 1].encode()[: title.col_offset].decode()
                end = lines[(title.end_lineno or 1) - 1].encode()[title.end_col_offset :].decode()
                lines[title.lineno - 1 : title.end_lineno] = [start + literal(new) + end]
                self._text = "".join(lines)
                return

    def bind_scenario(self, title: str) -> None:
        names = numbered(f"test_{identifier(title)}")
        name = next(name for name in names if not re.search(rf"\b{name}\b", self._text))
        decorator = f"@{self._callable('scenario')}({self._reference}, {literal(title)})"
        self._insert(None, "", "", decorator, f"def {name}():", "    pass")

    def bind_feature(self) -> None:
        line = f"{self._callable('scenarios')}({self._reference})"
        calls = [ast.unparse(call) for call in self._calls("scenarios")]
        last = [node.end_lineno for node in self._tree().body if ast.unparse(node) in calls]
        if last:
            self._insert(last[-1], line)
        else:
            self._insert(None, "", "", line)

    def _callable(self, name: str) -> str:
        if calls := self._calls(name):
            return ast.unparse(calls[0].func)
        imports = [node for node in self._tree().body if isinstance(node, ast.Import | ast.ImportFrom)]
        if not any(alias.name == name and not alias.asname for node in imports for alias in node.names):
            self._insert(imports[-1].end_lineno if imports else None, f"from pytest_bdd import {name}")
        return name

    def _insert(self, after: int | None, *added: str) -> None:
        newline = line_end(self._text)
        lines = split_lines(self._text if self._text.endswith("\n") else self._text + newline)
        at = len(lines) if after is None else after
        self._text = "".join([*lines[:at], *(line + newline for line in added), *lines[at:]])

    def _may_be_the_feature(self, node: ast.expr) -> bool:
        """A path that is computed cannot be ruled out."""
        name = _string(node)
        return name is None or Path(name).name == self._feature.name

    def _calls(self, name: str) -> list[ast.Call]:
        calls = (node for node in ast.walk(self._tree()) if isinstance(node, ast.Call))
        return [call for call in calls if ast.unparse(call.func).rsplit(".")[-1] == name]

    def _tree(self) -> ast.Module:
        return ast.parse(self._text.removeprefix("\ufeff"))


def relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


def _string(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which is also Python, in the usual double quotes


def identifier(text: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", text.lower())) or "scenarios"


def numbered(name: str, ending: str = "") -> Iterator[str]:
    yield name + ending
    yield from (f"{name}_{number}{ending}" for number in count(2))
