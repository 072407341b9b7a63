"""Reading must name the same function as the real runner does, for each way of writing steps."""

import pytest

from bddassist.checking.dry_run import dry_run
from step_index.project import read_project


def assert_agrees(root, *, undefined):
    project = read_project(root)
    ran = {key: (answer.status, answer.file, answer.function) for key, answer in dry_run(project).items()}
    read = {}
    for line in project.lines:
        found = line.binding.definition
        if line.runs:
            verdict = (line.binding.status, found and found.file, found and found.function)
            read[line.file, line.step.line, line.step.text] = verdict
    assert read == ran
    assert {text for (_, _, text), verdict in ran.items() if verdict[0] == "undefined"} == set(undefined)
    assert project.problems == ()


COMPUTED = """
    import contextlib, dataclasses, enum, functools, itertools, re, string, sys, textwrap
    from collections import namedtuple
    from typing import TYPE_CHECKING
    import behave
    from behave import given, step, use_step_matcher

    def plain(context, **values): pass

    for size, (low, *_) in {"small": (1, 2), "big": (5, 9)}.items():
        if size == "huge":
            continue
        @given(f"a {size} net of {low:02d}")
        def net(context): pass
    for a, b in itertools.product(["red", "blue"], ("cap",)):
        given("%(a)s %(b)s" % {"a": a.title(), "b": b})(plain)
    [given(text)(plain) for text in "one;two;three".split(";") if text != "two"]
    list(map(lambda text: given(text)(plain), sorted({"mapped"})))

    class Tide(enum.Enum):
        HIGH = "flood"
        LOW = "ebb"
    for tide in Tide:
        given(f"{tide.name.lower()} is {tide.value}")(plain)

    @dataclasses.dataclass
    class Boat:
        name: str
        crew: int = 2
        @property
        def label(self):
            return f"{self.name} with {self.crew}"
    given(Boat("skiff").label)(plain)
    Pair = namedtuple("Pair", "text function")
    for text, function in [Pair("paired", plain)]:
        given(text)(function)

    def anywhere(*texts, prefix="the "):
        def decorate(function):
            @functools.wraps(function)
            def logged(*arguments, **keywords):
                return function(*arguments, **keywords)
            for keyword in ("given", "when"):
                for text in texts:
                    getattr(behave, keyword)(prefix + text)(logged)
            return logged
        return decorate
    @anywhere("bell rings", "bell tolls")
    def bell(context): pass

    class Library:
        TEXTS = {"rope is coiled": "coil"}
        def __init__(self):
            for text, name in self.TEXTS.items():
                step(text)(getattr(self, name))
        def coil(self, context): pass
    Library()

    def texts():
        yield "generated"
        yield from ["yielded"]
    count = 0
    for text in texts():
        count += 1
        given(text + " " + str(count))(plain)
    while count < 3:
        count += 1
        given("turn {}".format(count))(plain)

    if sys.version_info >= (3,):
        given("new python")(plain)
    else:
        given("old python")(plain)
    if TYPE_CHECKING or __name__ == "__main__":
        given("never")(plain)
    try:
        import no_such_package
    except ImportError:
        given("fallback")(plain)
    else:
        given("optional")(plain)
    with contextlib.suppress(ImportError):
        from no_such_package import more
        given("suppressed")(plain)

    given(string.Template("a $thing").substitute(thing="template"))(plain)
    functools.partial(given, "partial")()(plain)
    given(step_text="by keyword")(functools.partial(plain, size=1).func)
    WORDS = ["sliced", "away"]
    WORDS += ["text"]
    del count
    given(" ".join(WORDS[::2]).replace("text", "words"))(plain)

    def hiding(function):
        return lambda context: function(context)
    @given("hidden")
    @hiding
    def hidden(context): pass

    @given("awaited")
    async def awaited(context): pass

    @contextlib.contextmanager
    def matcher(name):
        use_step_matcher(name)
        try:
            yield
        finally:
            use_step_matcher("parse")
    with matcher("re"):
        given(r"within (\\d+)")(plain)
    given("after {n:d}")(plain)

    use_step_matcher("re")
    given(re.escape("costs $5") + "(?: or (%s))?" % "|".join(map(str, range(2))))(plain)
    given(re.compile(r"fuzzy a{e}").pattern)(plain)
"""


def test_behave_steps_made_by_code(write, feature):
    defined = (
        "a small net of 01;a big net of 05;Blue cap;one;three;mapped;high is flood;skiff with 2;paired;"
        "the bell tolls;rope is coiled;generated 1;yielded 2;turn 3;new python;fallback;a template;partial;"
        "hidden;by keyword;sliced words;awaited;within 4;after 4;costs $5;costs $5 or 1;fuzzy a{e}"
    )
    undefined = ["two", "old python", "never", "optional", "suppressed", "turn 4", "costs $5 or 2", "fuzzy b"]
    steps = [f"Given {text}" for text in (*defined.split(";"), *undefined)]
    root = write({"features/steps/all.py": COMPUTED, "features/a.feature": feature(*steps)})
    assert_agrees(root, undefined=undefined)


def step_module(text, name="step"):
    return f"from behave import given\n@given({text!r})\ndef {name}(context, **_): pass\n"


def test_behave_ways_to_load_modules(write, feature):
    loader = """
        import glob, importlib, os, pkgutil, sys
        from pathlib import Path
        sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "..", "vendor"))
        import vendored
        from listed import *
        from steps.inner import deep
        import walked
        for module in pkgutil.walk_packages(walked.__path__, "walked."):
            importlib.import_module(module.name)
        for path in sorted((Path(__file__).parent / "globbed").glob("*.py")):
            __import__(f"globbed.{path.stem}")
        import chain.start
        def later():
            import never
    """
    texts = ["vendored", "listed", "deep", "walked", "globbed", "hooked", "chained", "unlisted", "never"]
    files = {
        "features/environment.py": "import hooked\nfrom behave import use_step_matcher\n",
        "features/hooked.py": step_module("hooked"),
        "features/steps/loader.py": loader,
        "features/steps/inner/deep.py": step_module("deep"),
        "features/steps/globbed/one.py": step_module("globbed"),
        "vendor/vendored.py": step_module("vendored"),
        "listed/__init__.py": "__all__ = ['first']",
        "listed/first.py": step_module("listed"),
        "listed/second.py": step_module("unlisted"),
        "walked/__init__.py": "",
        "walked/below/__init__.py": "",
        "walked/below/leaf.py": step_module("walked"),
        "chain/__init__.py": "",
        "chain/start.py": "from . import middle",
        "chain/middle.py": "from .end import step as _\nimport chain.start",
        "chain/end.py": step_module("chained"),
        "never.py": step_module("never"),
        "features/a.feature": feature(*(f"Given {text}" for text in texts)),
    }
    assert_agrees(write(files), undefined=["unlisted", "never"])


def test_behave_types_and_default_matcher(write, feature):
    hooks = """
        import enum, parse
        from behave import register_type, use_step_matcher
        from behave.parameter_type import parse_number
        from parse_type import TypeBuilder
        class Sail(enum.Enum):
            jib = 1
            main = 2
        UNITS = {"kg": 1, "t": 1000}
        @parse.with_pattern(r"\\d+ ?(%s)" % "|".join(UNITS), regex_group_count=1)
        def weight(text): return text
        class Flag:
            pattern = "up|down"
            def __call__(self, text): return text
        sail = TypeBuilder.make_enum(Sail)
        use_step_matcher("cfparse")
        register_type(Sail=sail, Weight=weight, Number=parse_number, Flag=Flag(), Any=str)
        register_type(Sails=TypeBuilder.with_many(sail, listsep="and"))
        register_type(a_=parse.with_pattern("a ")(lambda t: t))
        register_type(Either=TypeBuilder.make_variant([sail, parse_number]))
    """
    steps = """
        @given("{a:a_?}{sail:Sail} of {weight:Weight}")
        def one(context, **_): pass
        @given("berths {numbers:Number+} flag {flag:Flag}")
        def two(context, **_): pass
        @given("hoist {sails:Sails}")
        def three(context, **_): pass
        @given("either {it:Either} at {when:ti} {rest:Any}")
        def four(context, **_): pass
    """
    undefined = ["mizzen of 3kg", "berths 1, x flag up", "berths 1 flag out", "hoist jib, main"]
    defined = [
        "a jib of 3 kg",
        "main of 2t",
        "berths 1, 2 flag up",
        "hoist jib and main",
        "either 4 at 2020-01-02 x",
    ]
    lines = feature(*(f"Given {text}" for text in defined + undefined))
    files = {"features/environment.py": hooks, "features/steps/a.py": steps, "features/a.feature": lines}
    assert_agrees(write(files), undefined=undefined)


def test_behave_stage_and_outlines(write):
    outline = r"""
        Feature: F
          Background:
            Given port <port>
          Scenario Outline: S
            Given cell <cell>
            Examples:
              | port | cell |
              | 1    | a\|b |
              | x    | a\\b |
    """
    files = {
        "tox.ini": "[behave]\nstage = sea\n",
        "features/steps/a.py": step_module("port {n}", "ashore"),
        "features/sea_steps/a.py": step_module("port {n:d}", "port") + step_module("cell a|b", "cell"),
        "features/a.feature": outline,
    }
    assert_agrees(write(files), undefined=["port x", r"cell a\\b"])


@pytest.mark.parametrize(
    ("files", "undefined"),
    [
        (
            {
                "features/steps/a.py": "".join(
                    step_module(text, f"step{at}")
                    for at, text in enumerate(["n {n:d}", "1 < {n:d}", "row 1.1"])
                )
            },
            ["n x"],
        ),
        (
            {
                "features/test_a.py": "from pytest_bdd import given, parsers, scenarios\nscenarios('.')\n"
                "@given(parsers.parse('n {n:N}', extra_types={'N': int}))\ndef number(n): pass"
            },
            ["1 < <n>", "n <n>", "n x", "row <row.id>"],
        ),
    ],
    ids=["behave", "pytest-bdd"],
)
def test_each_runner_fills_an_outline_in_its_own_way(write, files, undefined):
    outline = """
        Feature: F
          Scenario Outline: S
            Given 1 < <n>
            And n <chained>
            And n <word>
            And row <row.id>
            Examples:
              | chained | n | word |
              | <n>     | 2 | x    |
          Scenario Outline: No rows
            Given n <n>
            Examples:
              | n |
    """
    assert_agrees(write({**files, "features/a.feature": outline}), undefined=undefined)


def test_behave_steps_made_by_classes(write, feature):
    steps = """
        import enum, sys
        from behave import given
        class Base:
            name = "base"
            def __init__(self):
                given(f"{self.name} runs")(self.run)
            def __init_subclass__(cls, word):
                super().__init_subclass__()
                given(f"{word} derived")(cls.still)
            @staticmethod
            def still(context): pass
        class Child(Base, word="one"):
            name = "child"
            def __init__(self):
                super().__init__()
                for name in dir(self):
                    if name.startswith("step_"):
                        given(getattr(self, name).__doc__)(getattr(self, name))
            def run(self, context): pass
            def step_told(self, context):
                "told by its doc string"
        Child()
        class Text(enum.StrEnum):
            A = "a member"
        if sys.version_info.major > 2:
            given(Text.A)(Base.still)
            given(Text.A)(Base.still)
    """
    texts = ["child runs", "one derived", "told by its doc string", "a member", "base runs", "nested"]
    lines = feature(*(f"Given {text}" for text in texts))
    files = {"features/steps/a.py": steps, "features/a.feature": lines}
    files |= {"features/inner/steps/a.py": step_module("nested"), "features/inner/b.feature": lines}
    assert_agrees(write(files), undefined=["base runs", "nested"])


def pytest_step(pattern, name):
    return (
        f"from pytest_bdd import *\nfrom pytest_bdd import parsers\n@given({pattern})\ndef {name}(): pass\n"
    )


@pytest.mark.parametrize(
    ("configuration", "text"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["lib"]\naddopts = "-p extra"'),
        ("setup.cfg", "[tool:pytest]\npythonpath = lib\naddopts = -p extra"),
    ],
)
def test_pytest_bdd_scopes(write, feature, configuration, text):
    plugins = """
        from pathlib import Path
        HERE = Path(__file__).resolve().parent
        pytest_plugins = [f"plug.{path.stem}" for path in sorted((HERE / "lib/plug").glob("*_steps.py"))]
    """
    module = """
        import functools, os
        import pytest_bdd as bdd
        from pytest_bdd.parsers import re as regex
        one = functools.partial(bdd.scenario, os.path.join(os.path.dirname(__file__), "north.feature"))
        @one("S")
        def test_it(): pass
        def lost():
            @bdd.given("lost")
            def lost_step(): pass
        lost()
        def kept(text):
            @bdd.given(text, stacklevel=2)
            def kept_step(): pass
        kept("kept")
        for word in ("looped",):
            @bdd.step(regex(f"{word} (?P<n>\\\\d)"), converters={"n": int})
            def looped(n): pass
        class Steps:
            @bdd.given("in a class")
            def in_class(self): pass
    """
    texts = [
        "near",
        "far",
        "plugged",
        "extra",
        "lost",
        "kept",
        "looped 1",
        "in a class",
        "south only",
        "both",
    ]
    files = {
        configuration: text,
        "conftest.py": plugins,
        "lib/extra.py": pytest_step("'extra'", "extra"),
        "lib/plug/a_steps.py": pytest_step("'plugged'", "plugged") + pytest_step("'both'", "first"),
        "lib/plug/b_steps.py": pytest_step("'both'", "second") + pytest_step("'far'", "plugin_far"),
        "tests/conftest.py": pytest_step("'near'", "outer") + pytest_step("parsers.parse('FAR')", "far"),
        "tests/north/conftest.py": pytest_step("parsers.parse('n{x}r')", "inner"),
        "tests/north/test_north.py": module,
        "tests/north/north.feature": feature(*(f"Given {t}" for t in texts))
        + "  Scenario: U\n    Given idle\n",
        "tests/south/south_test.py": pytest_step("'south only'", "south")
        + "scenarios('x', features_base_dir='specs')",
        "specs/x/south.feature": feature("Given south only", "And near"),
        "specs/unbound.feature": feature("Given idle"),
    }
    assert_agrees(write(files), undefined=["lost", "in a class", "south only"])


def test_a_feature_runs_with_the_steps_of_the_module_that_has_its_tests(write, feature):
    files = {
        "test_a.py": "from test_b import HELPER\n" + pytest_step("'a'", "a") + "scenarios('a.feature')",
        "test_b.py": pytest_step("'b'", "b") + "scenarios('b.feature')\nHELPER = 1",
        "test_c.py": "from shared import *\n" + pytest_step("'c'", "c"),
        "shared.py": "from pytest_bdd import scenarios\nscenarios('c.feature')",
        **{f"{name}.feature": feature(f"Given {name}") for name in "abc"},
    }
    assert_agrees(write(files), undefined=[])
