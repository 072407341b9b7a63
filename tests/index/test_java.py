"""Cucumber-JVM's rules, as its source states them."""

import pytest

from step_index.project import read_project
from tests.scenarios.projects import project_with

IMPORTS = "import io.cucumber.java.en.*; import io.cucumber.java.ParameterType; import io.cucumber.java8.En;"
STEPS = r"""
    public class Steps implements En {
        static final int MOST = 2 + 1;
        Steps() { When("a lambda takes {int}", (Integer n) -> {}); Then("a reference", this::referred); }
        @Given("at most " + MOST + 1) public void sum() {}
        @Given("it weighs {double} kg") public void weighs(double kg) {}
        @Given("call {name}") public void call(String name) {}
        @ParameterType("\\w+") public String name(String text) { return text; }
        @Given("^one\\sblank$") public void blank() {}
        @Given("twin {int}") public void first(int n) {}
        @Then("^twin (\\d)$") public void second(int n) {}
        @Given("in the package") void inPackage() {}
        @Given("kept private") private void kept() {}
        public class Inner { @Given("in an inner class") public void inner() {} }
    }
"""


def pom(name, version="7.20.1", needs=""):
    cucumber = f"<dependency><artifactId>cucumber-java</artifactId><version>{version}</version></dependency>"
    return (
        f"<artifactId>{name}</artifactId>{cucumber}<dependency><artifactId>{needs}</artifactId></dependency>"
    )


def verdict(project, text, feature=None):
    binding = project.bind("given", text, feature)
    return binding.definition.function if binding.status == "defined" else binding.status


@pytest.mark.parametrize(
    ("version", "text", "expected"),
    [
        ("7", "a lambda takes 3", "<lambda>"),
        ("7", "a reference", "referred"),
        ("7", "at most 31", "sum"),
        ("7", "it weighs 1,000.5 kg", "weighs"),
        ("7", "it weighs 1.2.3 kg", "undefined"),
        ("7", "call Zoë", "call"),
        ("7", "one blank", "blank"),
        ("7", "one\N{NO-BREAK SPACE}blank", "undefined"),
        ("7", "twin 1", "ambiguous"),
        ("7", "twin 12", "first"),
        ("7", "in the package", "undefined"),
        ("8", "in the package", "inPackage"),
        ("8", "kept private", "undefined"),
        ("8", "in an inner class", "undefined"),
    ],
)
def test_which_method_takes_a_line(write, feature, version, text, expected):
    files = {"pom.xml": pom("a", version), "src/Steps.java": IMPORTS + STEPS, "src/a.feature": feature()}
    assert verdict(read_project(write(files)), text) == expected


def test_a_feature_sees_the_glue_of_its_runner_in_its_module_and_dependencies(write, feature):
    def steps(package):
        method = f'@Given("{package}") public void {package}() {{}}'
        return f"package {package}; {IMPORTS} public class S {{ {method} }}"

    files = {
        "app/pom.xml": pom("app", needs="shared"),
        "app/src/test/java/own/S.java": steps("own"),
        "app/src/test/java/aside/S.java": steps("aside"),
        "app/src/test/java/Run.java": "import io.cucumber.junit.*;"
        '@CucumberOptions(glue = {"own", "lent", "apart", "built"}) class Run {}',
        "app/src/test/resources/a.feature": feature("Given own"),
        "app/target/built/S.java": steps("built"),
        "shared/pom.xml": pom("shared"),
        "shared/src/main/java/lent/S.java": steps("lent"),
        "other/pom.xml": pom("other"),
        "other/src/main/java/apart/S.java": steps("apart"),
        "other/src/main/java/built/Empty.java": "",
    }
    project = read_project(write(files))
    found = [
        verdict(project, t, "app/src/test/resources/a.feature")
        for t in ("own", "lent", "aside", "apart", "built")
    ]
    assert found == ["own", "lent", "undefined", "undefined", "undefined"]


def test_a_feature_that_several_runners_list_belongs_to_the_one_with_its_steps(tmp_path):
    def runner(glue):
        options = f'features = "src/test/resources", glue = "{glue}"'
        return (
            f"package {glue};\nimport io.cucumber.junit.*;\n@CucumberOptions({options}) public class Run {{}}"
        )

    def steps(glue, text):
        method = f'@Given("{text}") public void step() {{}}'
        return f"package {glue};\nimport io.cucumber.java.en.Given;\npublic class Steps {{ {method} }}"

    files = {"pom.xml": ""}
    for glue, text in (("apples", "an apple"), ("pears", "a pear")):
        files[f"src/test/java/{glue}/Run.java"] = runner(glue)
        files[f"src/test/java/{glue}/Steps.java"] = steps(glue, text)
        files[f"src/test/resources/{glue}.feature"] = f"Feature: F\n Scenario: S\n  Given {text}\n"
    project = project_with(tmp_path, files)
    for glue in ("apples", "pears"):
        (definition,) = project.suite(f"src/test/resources/{glue}.feature").definitions
        assert definition.file == f"src/test/java/{glue}/Steps.java"
