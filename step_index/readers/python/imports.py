"""Follows imports, into the project and into the step libraries of its environment."""

import ast
import os
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from step_index.readers.python.operations import FAULTS
from step_index.readers.python.sources import NAMES_STEPS, Sources
from step_index.readers.python.statements import Statements
from step_index.readers.python.values import (
    UNKNOWN,
    Deferred,
    External,
    Module,
    Raised,
    Scope,
    TooMuchWork,
    is_plain,
    items_of,
)

FUEL_FOR_A_STATEMENT = 200_000
MOST_STATEMENTS_GIVEN_UP = 10
# Known by their behaviour, so never read.
MODELLED = ("behave", "pytest_bdd", "pytest", "parse", "parse_type", "cucumber_expressions", "six")
_STEPLESS = ("hamcrest", "nose", "sure", "expects", "selenium", "appium", "django", "allure", "allure_behave")


class Imports(Statements):
    def __init__(self, sources: Sources) -> None:
        super().__init__()
        self.sources = sources
        self.modules: dict[str, Module] = {}
        self.visited: set[Path] = set()
        self.imports_missing = False
        self.reading_constants = 0
        self._step_libraries: set[str] = set()
        self._given_up = 0

    @abstractmethod
    def lose_track(self, cause: str, remedy: str = "", *, of_modules: bool = False) -> None:
        """Notes that steps may be defined here unseen."""

    @abstractmethod
    def star_names(self, library: str) -> dict[str, Any]: ...

    def execute(self, module: Module) -> Module:
        """Follows a module's code, once."""
        if module.started:
            return module
        module.started = True
        module.names.setdefault("__name__", module.name)
        module.names["__package__"] = module.name if module.folders else module.name.rpartition(".")[0]
        if module.folders:
            module.names["__path__"] = [str(folder) for folder in module.folders]
        if module.file is None:
            return module
        module.names["__file__"] = str(module.file)
        self.visited.add(module.file)
        saved = self.fuel, self.line, self.trying, self.decorating, self.doubt
        self.line, self.trying, self.decorating = 0, 0, None
        self.frames.append(scope := Scope(module, module.names))
        try:
            tree = self.sources.tree(module.file)
            if tree is None and (len(self.frames) == 1 or self.sources.leads_to_steps(module.file)):
                self.lose_track("This file could not be read.", "Correct it.")
            for statement in tree.body if tree else ():
                with self.bounded(statement.lineno):
                    self.run([statement], scope)
        finally:
            self.frames.pop()
            self.fuel, self.line, self.trying, self.decorating, self.doubt = saved
        return module

    @contextmanager
    def bounded(self, line: int) -> Iterator[None]:
        self.fuel = FUEL_FOR_A_STATEMENT if self._given_up < MOST_STATEMENTS_GIVEN_UP else 1000
        doubt = self.doubt
        try:
            yield
        except Raised:
            pass
        except (TooMuchWork, RecursionError, *FAULTS):
            self._given_up += 1
            self.line = line
            self.lose_track("This statement does more than reading can follow.")
        self.doubt = doubt

    def import_module(self, name: str, *, eagerly: bool = False) -> Module | External:
        module: Module | None = None
        parts = name.split(".")
        chain = []
        for part in parts:
            module = None if parts[0] in MODELLED else self.submodule(module, part)
            if module is None:
                known = parts[0] in MODELLED or parts[0] in sys.stdlib_module_names
                return External(name, missing=not (known or self.sources.is_compiled(parts[0])))
            chain.append(module)
        wanted = [m for m in chain if m.started or (m.file and self.sources.leads_to_steps(m.file))]
        if any(m.file for m in wanted) or eagerly:
            self._step_libraries.add(parts[0])
        for module in [*wanted, *chain[-1:]] if eagerly else wanted:
            self.execute(module)
        return chain[-1]

    def submodule(self, package: Module | None, part: str) -> Module | None:
        name = f"{package.name}.{part}" if package else part
        if name not in self.modules:
            if not (found := self.sources.find(part, package.folders if package else None)):
                return None
            self.modules[name] = Module(name, found.file, found.folders)
        return self.modules[name]

    def module_attribute(self, module: Module, name: str) -> Any:
        if self._is_foreign(module):
            return External(f"{module.name}.{name}")
        if name in self._names_of(module):
            value = module.names[name]
            is_circular = isinstance(value, Deferred) and value.module is module and value.name == name
            return UNKNOWN if is_circular else self.settled(value)
        return module.names if name == "__dict__" else self.submodule(module, name) or UNKNOWN

    def _names_of(self, module: Module) -> dict[str, Any]:
        """A module that leads to steps was followed when it was imported; any other is followed now."""
        self.reading_constants += 1
        try:
            return self.execute(module).names
        finally:
            self.reading_constants -= 1

    def _is_foreign(self, module: Module) -> bool:
        """An installed library without steps is never read."""
        installed = self.sources.is_installed(module.file or module.folders[0])
        return installed and not module.started and module.name.partition(".")[0] not in self._step_libraries

    def run_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                module = self._required(alias.name, star=False)
                top = alias.name.partition(".")[0]
                scope.names[alias.asname or top] = module if alias.asname else self.import_module(top)
            return
        name = self.absolute_name(node.module or "", node.level, scope.module)
        module = self._required(name, star=node.names[0].name == "*")
        for alias in node.names:
            if alias.name == "*":
                scope.names.update(self._everything_in(module))
            else:
                scope.names[alias.asname or alias.name] = self._imported(module, alias.name)

    def absolute_name(self, name: str, level: int, importer: Module) -> str:
        if not level:
            return name
        package = importer.name.split(".")[: None if importer.folders else -1]
        if len(package) >= level:
            return ".".join([*package[: len(package) - level + 1], *filter(None, [name])])
        # The importer was loaded by its path, so its folder stands in for a package.
        folder = Path(os.path.normpath((importer.file or Path()).joinpath(*[".."] * level)))
        stand_in = f"<{len(self.modules)}>"
        stand_in = next((n for n, m in self.modules.items() if m.folders == [folder]), stand_in)
        self.modules.setdefault(stand_in, Module(stand_in, None, [folder]))
        return ".".join(filter(None, [stand_in, name]))

    def _required(self, name: str, *, star: bool) -> Module | External:
        module = self.import_module(name)
        if isinstance(module, External) and module.missing:
            if self.trying:
                raise Raised
            self.imports_missing = True
            if (star or NAMES_STEPS.search(name)) and name.partition(".")[0] not in _STEPLESS:
                remedy = "Install it in the project's environment, or name that in bddassist.toml."
                self.lose_track(f"“{name}” is not installed, and may define steps.", remedy, of_modules=True)
        return module

    def _imported(self, module: Module | External, name: str) -> Any:
        if isinstance(module, External):
            return self.attribute(module, name)
        if name in module.names:
            return module.names[name]
        if module.folders and self.submodule(module, name):
            inner = self.import_module(f"{module.name}.{name}")
            if module.started or module.file is None:
                return inner
        return Deferred(module, name)

    def _everything_in(self, module: Module | External) -> dict[str, Any]:
        if isinstance(module, External):
            return self.star_names(module.name)
        if self._is_foreign(module):
            return {}
        names = self._names_of(module)
        listed = items_of(names.get("__all__"))
        if listed is None or not is_plain(listed):
            if "__all__" in names and module.folders:
                self.lose_track("The modules that this imports are listed at run time.", of_modules=True)
            return {name: value for name, value in names.items() if not str(name).startswith("_")}
        return {name: self._imported(module, name) for name in listed if isinstance(name, str)}
