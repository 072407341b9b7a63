"""One bad file costs one reported problem, and everything else is still read."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bddassist.catalogue.browsing import listings
from bddassist.catalogue.export import to_json, to_markdown
from bddassist.checking.output import as_text
from bddassist.checking.report import check
from step_index.files import LARGEST_FILE
from step_index.project import NoProjectError, read_project

FEATURE = "Feature: F\n Scenario: S\n  Given all is well\n"
JAVA = "import io.cucumber.java.en.*;\npublic class %s { @Given(%s) public void step() {} }\n"
SOUND = {
    "behave": {"features/steps/good.py": "@given('all is well')\ndef good(context): pass"},
    "pytest-bdd": {
        "features/test_good.py": "from pytest_bdd import *\nscenarios('.')\n"
        "@given('all is well')\ndef good(): pass"
    },
    "cucumber-jvm": {"pom.xml": "", "src/Good.java": JAVA % ("Good", '"all is well"')},
}
PADDING = " " * LARGEST_FILE
SLOW_LINE = "a" * 60 + "!"


@pytest.fixture
def read(write):
    def read_with(runner, files):
        project = read_project(write({"features/good.feature": FEATURE, **SOUND[runner], **files}))
        statuses = {line.step.text: line.binding.status for line in project.lines}
        assert (project.runner, statuses.pop("all is well")) == (runner, "defined")
        return project, statuses

    return read_with


@pytest.mark.parametrize(
    ("runner", "file", "content", "line", "cause"),
    [
        ("behave", "features/steps/bad.py", "\ndef (", 2, "not valid Python"),
        ("behave", "features/steps/bad.py", b"\0\xff", None, "not valid Python"),
        ("behave", "features/steps/bad.py", "x = " + "-" * 100_000 + "1", None, "not valid Python"),
        ("behave", "features/steps/bad.py", "x = 1" + PADDING, None, "larger than 5 MB"),
        ("pytest-bdd", "features/conftest.py", "\ndef (", 2, "not valid Python"),
        ("pytest-bdd", "features/conftest.py", "x = 1" + PADDING, None, "larger than 5 MB"),
        ("cucumber-jvm", "src/Bad.java", JAVA % ("Bad", '"x" {'), 2, "not valid Java"),
        ("cucumber-jvm", "src/Bad.java", JAVA % ("Bad", '"x"') + "//" + PADDING, None, "larger than 5 MB"),
        ("cucumber-jvm", "src/Bad.java", (JAVA % ("Bad", '"x"')).encode("utf-16"), None, "UTF-16"),
        ("behave", "features/steps/bad.py", "x = 1".encode("utf-16"), None, "UTF-16"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_steps_of_an_unreadable_file_are_unknown(read, feature, runner, file, content, line, cause):
    project, statuses = read(
        runner, {file: content, "features/other.feature": feature("Given it is in there")}
    )
    (problem,) = project.problems
    assert (problem.file, problem.line) == (file, line)
    assert cause in problem.cause
    assert statuses == {"it is in there": "unknown"}


@pytest.mark.parametrize("runner", SOUND)
@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (FEATURE + PADDING + "#", None, "larger than 5 MB"),
        (FEATURE.encode() + b"  And caf\xe9", 4, "not UTF-8"),
        (FEATURE.encode("utf-16"), 1, "not UTF-8"),
        (FEATURE + "   | a | b |\n   | c |\n", 5, "number of cells"),
        (FEATURE + '   """\n   open', 4, "never closed"),
        (FEATURE + "  Gven a slip\n", 4, "is not a step"),
        ("# language: xx\n" + FEATURE, 1, "“xx” is not known"),
        ("Scenario: S\n", 1, "comes before the “Feature:” line"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_feature_gets_its_line_and_cause(read, runner, content, line, cause):
    content = content if isinstance(content, bytes) else content.encode()
    (problem,) = read(runner, {"features/bad.feature": content})[0].problems
    assert (problem.file, problem.line) == ("features/bad.feature", line)
    assert cause in problem.cause


@pytest.mark.parametrize(
    ("runner", "file", "content"),
    [
        ("behave", "features/steps/slow.py", "use_step_matcher('re')\ngiven('(a|aa)+(a|aa)+[bc]')(print)"),
        ("behave", "features/steps/slow.py", "given('{}a' * 20 + '{:d}!')(print)"),
        ("cucumber-jvm", "src/Slow.java", JAVA % ("Slow", '"^(a|aa)+(a|aa)+[bc]$"')),
    ],
)
def test_a_pattern_that_backtracks_is_set_aside(read, feature, runner, file, content):
    lines = feature(*(f"Given {'a' * more}{SLOW_LINE}" for more in range(500)))
    project, statuses = read(runner, {file: content, "features/slow.feature": lines})
    (problem,) = project.problems
    assert problem.file == file
    assert "takes too long" in problem.cause
    assert set(statuses.values()) == {"unknown"}


@pytest.mark.skipif(os.name == "nt", reason="links and pipes need POSIX")
@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("loop", lambda path: path.symlink_to(".."), "leads back"),
        ("self.feature", lambda path: path.symlink_to(path.name), "cannot be read"),
        ("gone.feature", lambda path: path.symlink_to("nowhere"), "cannot be read"),
        ("pipe.feature", lambda path: os.mkfifo(path), "not an ordinary file"),
    ],
)
def test_links_and_pipes(read, tmp_path, name, make, cause):
    (tmp_path / "features").mkdir()
    make(tmp_path / "features" / name)
    (problem,) = read("behave", {})[0].problems
    assert problem.file == f"features/{name}"
    assert cause in problem.cause


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "def f(): return f() + f()\nf()",
        "x = 'a'\nwhile True: x += x",
        "x = [1]\nfor _ in range(99): x = [x, x]\ngiven(str(x))",
        "x = 9\nfor _ in range(99): x = x * x",
        "x = 10**10**10\nf'{1:9999999999}'\n'%9999999999d' % 1\n'{:{}}'.format(1, 10 * 99999)",
        "class A: pass\nfor _ in range(99):\n class B(A): pass\n class C(A): pass\n class A(B, C): pass\nA.x",
        "import os, pathlib\nos.remove('features/good.feature')\n"
        "pathlib.Path('made').write_text('')\nopen('made', 'w')",
    ],
)
def test_code_is_followed_within_bounds_and_never_run(read, tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    read("behave", {"features/steps/a_wild.py": code})
    assert sorted(path.name for path in tmp_path.rglob("*.*")) == ["a_wild.py", "good.feature", "good.py"]
    assert not (tmp_path / "made").exists()


def test_damaged_runner_settings_are_passed_over(read):
    (problem,) = read("behave", {"behave.ini": "[behave]\npaths\n  features\n"})[0].problems
    assert problem.file == "behave.ini"


def test_java_constants_that_double_or_refer_to_themselves(read):
    constants = 'String A0 = "", B = B + B;' + "".join(f"String A{n + 1} = A{n} + A{n};" for n in range(22))
    code = (
        JAVA % ("Wild", 'A22 + "x"') + "interface I {" + constants + "}" + JAVA.splitlines()[1] % ("X", "B")
    )
    project, _ = read("cucumber-jvm", {"src/Wild.java": code})
    assert project.bind(None, "x").status == "defined"
    assert project.bind(None, "y").status == "unknown"


CASES = [path.parent for path in sorted(Path(__file__).parent.glob("cases/*/expected.json"))]


def damaged(data, chance):
    """With a few of its words dropped, repeated or swapped."""
    words = re.findall(rb"\w+|\s+|.", data, re.DOTALL) or [b""]
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(words)), chance.choice(words)
        words[at] = chance.choice([b"", other, other, words[at] + other, words[at] * 2])
    return b"".join(words)


def use_damaged(case, chance):
    files = [
        path for path in sorted(case.rglob("*")) if path.is_file() and path.suffix not in (".json", ".pyc")
    ]
    path = chance.choice(files)
    text = damaged(path.read_bytes(), chance).decode("utf-8", "replace")
    try:
        project = read_project(case).with_files({path.relative_to(case).as_posix(): text})
    except NoProjectError:
        return
    steps = list(listings(project).values())
    assert project.runner in as_text(project, check(project))
    assert to_markdown("", steps).count("\n### ") == to_json(steps).count('"pattern":') == len(steps)


@settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(CASES), st.randoms(use_true_random=True))
def test_a_damaged_file_never_stops_the_check_or_the_export(case, chance):
    use_damaged(case, chance)


@pytest.mark.parametrize("end", ["\r", "\r\n"])
@pytest.mark.parametrize(
    ("runner", "file", "source"),
    [
        ("behave", "features/steps/old.py", "# a\nfrom behave import *\n@given('it is old')\ndef f(c): pass"),
        ("cucumber-jvm", "src/Old.java", "// a\n" + JAVA % ("Old", '"it is old"')),
    ],
)
def test_code_is_read_whatever_ends_its_lines(read, feature, runner, file, source, end):
    old = {file: source.replace("\n", end).encode(), "features/old.feature": feature("Given it is old")}
    project, statuses = read(runner, old)
    assert statuses == {"it is old": "defined"}
    assert project.bind("given", "it is old").definition.line == 3
