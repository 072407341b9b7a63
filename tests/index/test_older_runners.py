"""pytest-bdd before 8 and behave before 1.2.7 read features by other rules."""

import pytest

from bddassist.checking.report import check
from step_index.project import read_project

FEATURE = """
    Feature: F
      Scenario Outline: S
        Given the sign
          '<word>'

          is lit
        And a poem:
          \"""
          Given roses
            are red
          \"""
        And rows:
          | a |
        And a pause  # of a second
        Examples:
          | word |
          | open |
"""
MODULE = r"""
    from pytest_bdd import given, parsers, scenarios
    scenarios("a.feature")
    given(parsers.parse("the sign\n'{word}'\n\nis lit"))(lambda word: 0)
    given(parsers.parse("a poem:\n{text}"))(lambda text: 0)
    given(parsers.parse("rows:\n{rows}"))(lambda rows: 0)
    given("a pause")(lambda: 0)
"""
PROJECT = {"a.feature": FEATURE, "test_a.py": MODULE}


def installed(package, version):
    metadata = f".venv/lib/python3.12/site-packages/{package}-{version}.dist-info/METADATA"
    return {".venv/bin/python": "", metadata: f"Name: {package}\nVersion: {version}\n"}


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "pytest==8.0\npytest-bdd==7.1.2"},
        {"requirements/tests.txt": "pytest_bdd >= 6, <8.0"},
        {"pyproject.toml": '[tool.poetry.dependencies]\npytest-bdd = "^6.1"'},
        {"uv.lock": '[[package]]\nname = "pytest-bdd"\nversion = "7.3.0"'},
        {"requirements.txt": "pytest-bdd==8.1.0", **installed("pytest_bdd", "7.3.0")},
        {"setup.py": "tests = ['pytest-bdd<8']", "a.feature": FEATURE.replace("\n", "\r\n").encode()},
    ],
    ids=lambda files: next(iter(files)),
)
def test_old_pytest_bdd_matches_a_step_with_all_that_is_below_it(write, files):
    project = read_project(write(PROJECT | files))
    assert project.problems == ()
    assert [(line.step.line, line.binding.status, line.binding.values) for line in project.lines] == [
        (4, "defined", ("open",)),
        (8, "defined", ("Given roses\n  are red",)),
        (13, "defined", ("| a |",)),
        (15, "defined", ()),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"requirements.txt": "# pytest-bdd==7.1.2\npytest-bdd>=7\nmy-pytest-bdd==1.0"},
        {"requirements.txt": "pytest-bdd<9"},
        {"requirements.txt": "pytest-bdd==7.1.2", **installed("pytest_bdd", "8.0.0")},
    ],
)
def test_later_pytest_bdd_refuses_a_step_of_several_lines(write, files):
    (problem,) = read_project(write(PROJECT | files)).problems
    assert (problem.file, problem.line) == ("a.feature", 4)
    assert "cannot read since version 8" in problem.cause


def test_the_behave_that_would_run_decides_and_a_pin_of_an_older_one_is_noted(write, feature):
    files = {
        "features/steps/a.py": "given('a cart')(print)",
        "features/a.feature": feature("Given A Cart:", "| a |"),
    }
    report = check(read_project(write(files | {"requirements.txt": "behave==1.2.6"})))
    assert [step.status for step in report.steps] == ["undefined"]
    assert [(note.file, "older behave" in note.cause) for note in report.notes] == [
        ("requirements.txt", True)
    ]
    report = check(read_project(write(installed("behave", "1.2.6"))))
    assert ([step.status for step in report.steps], report.notes) == (["defined"], ())
