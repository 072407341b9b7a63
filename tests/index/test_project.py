import pytest

from step_index.features import keywords, parse_feature
from step_index.project import NoProjectError, read_project


def verdicts(project):
    return [
        (line.step.text, line.binding.status, line.binding.definition, line.binding.values)
        for line in project.lines
    ]


def test_a_refreshed_project_equals_one_read_anew(write, feature):
    lines = feature("Given 3 pears", "And 3 plums", "And a cart")
    root = write({"features/steps/b.py": "given('{n:d} pears')(lambda c, n: 0)", "features/a.feature": lines})
    project = read_project(root)
    assert project.refreshed() is project
    edits = [
        lambda: write({"features/steps/c.py": "given('{n} {fruit}s')(lambda c, n, fruit: 0)"}),
        lambda: write({"features/steps/b.py": "given('a cart')(lambda c: 0)"}),
        lambda: write({"features/a.feature": lines + "    And 4 figs"}),
        (root / "features/steps/c.py").unlink,
    ]
    for edit in edits:
        before = verdicts(project)
        edit()
        project = project.refreshed()
        assert before != verdicts(project) == verdicts(read_project(root))


def test_steps_are_followed_into_the_projects_environment(write, feature):
    files = {
        ".venv/bin/python": "",
        ".venv/lib/python3.12/site-packages/kit/__init__.py": "from . import web",
        ".venv/lib/python3.12/site-packages/kit/web.py": "from behave import *\n"
        "@given('a browser')\ndef opens(c): pass",
        "features/steps/a.py": "import kit",
        "features/a.feature": feature("Given a browser"),
    }
    (line,) = read_project(write(files)).lines
    assert (line.binding.status, line.binding.definition.installed) == ("defined", True)


def test_a_step_library_that_is_not_installed_makes_lines_unknown(write, feature):
    files = {
        "features/steps/a.py": "from absent.steps import *",
        "features/a.feature": feature("Given a browser"),
    }
    project = read_project(write(files))
    assert project.lines[0].binding.status == "unknown"
    assert "“absent.steps” is not installed" in project.doubts[0].cause


def test_a_module_that_pytest_does_not_collect_runs_nothing(write, feature):
    binds = "from pytest_bdd import scenarios\nscenarios('{}.feature')".format
    files = {"test_a.py": binds("a"), "helper.py": binds("b"), "test_c.py": binds("c")}
    files |= {"conftest.py": "collect_ignore = ['test_c.py']"} | {
        f"{n}.feature": feature("Given x") for n in "abc"
    }
    assert [line.file for line in read_project(write(files)).lines if line.runs] == ["a.feature"]


@pytest.mark.parametrize("runner", ["behave", "cucumber-jvm"])
@pytest.mark.parametrize("language", ["de", "fr", "ja", "ru", "ar", "zh-CN"])
def test_features_in_other_languages(runner, language):
    feature, scenario, when, more = (
        keywords(language, role)[-1] for role in ("feature", "scenario", "when", "and")
    )
    parsed = parse_feature(f"# language: {language}\n{feature}: F\n{scenario}: S\n{when}x\n{more}y", runner)
    assert [(step.type, step.text) for step in parsed.all_steps()] == [("when", "x"), ("when", "y")]


def test_a_folder_without_a_project_is_refused(write):
    with pytest.raises(NoProjectError):
        read_project(write({"notes.py": "x = 1"}))


@pytest.mark.parametrize(
    ("comment", "doc", "heading"),
    [
        ("% An empty one.", "An empty one.", ""),
        ("% Region names are kept.", "Region names are kept.", ""),
        ("% Sends it by\n% HTTP.", "Sends it by\nHTTP.", ""),
        ("%%%%%%\n%  Carts %\n%%%%%%", "", "Carts"),
        ("% ------\n% Carts\n% ------\n% An empty one.", "An empty one.", "Carts"),
        ("% ---- Carts ----", "", "Carts"),
        ("% CART STEPS", "", "CART STEPS"),
        ("%region Carts", "", "region Carts"),
        ("%#endregion\n%#region Carts\n% An empty one.", "An empty one.", "endregion region Carts"),
        ('% @Given("a bag")\n% bag()', "", ""),
    ],
)
@pytest.mark.parametrize(
    ("file", "mark", "code"),
    [
        ("features/steps/a.py", "#", "COMMENT\n@given('a cart')\ndef cart(c): pass"),
        (
            "A.java",
            "//",
            'import io.cucumber.java.en.*;\npublic class A {\nCOMMENT\n@Given("a") public void a() {} }',
        ),
    ],
    ids=["Python", "Java"],
)
def test_a_heading_is_not_the_description_of_the_step_below_it(
    write, file, mark, code, comment, doc, heading
):
    (step,) = read_project(write({file: code.replace("COMMENT", comment.replace("%", mark))})).definitions
    assert (step.doc, step.heading) == (doc, heading)
