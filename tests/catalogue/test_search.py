import json

import pytest
from markdown_it import MarkdownIt

from bddassist.cli.main import main
from bddassist.scenarios.example import copy_example

AWKWARD = '''
from behave import step

@step("I say <b>{words}</b> to *all* | [them](http://example.test)")
def shout_at_all(context, words):
    """# Not a heading <script>alert(1)</script>"""
'''


@pytest.fixture(scope="module")
def racing(tmp_path_factory):
    return copy_example(tmp_path_factory.mktemp("catalogue") / "racing")


@pytest.fixture
def search(racing, capsys):
    def search(*arguments):
        assert main(["search", "--json", "--project", str(racing), *arguments]) == 0
        return json.loads(capsys.readouterr().out)["steps"]

    return search


def functions(steps):
    return [step["function"] for step in steps]


@pytest.mark.parametrize(
    ("text", "function"),
    [("no petrol left", "empty_tank"), ("handbreak", "handbrake_on"), ("headwind", "set_headwind")],
)
def test_finds_steps_by_meaning_and_by_misspelt_words(search, text, function):
    assert function in functions(search(text, "--limit", "5"))


@pytest.mark.parametrize(
    ("text", "function"), [("set_slope", "set_slope"), ("is not wrecked", "not_wrecked")]
)
def test_a_function_name_or_a_piece_of_a_pattern_comes_first(search, text, function):
    assert functions(search(text))[0] == function


def test_filters_combine(search):
    assert functions(search("--type", "When", "--tag", "@garage")) == ["buy", "repair"]
    assert {step["type"] for step in search("speed", "--type", "then", "--type", "given")} == {
        "given",
        "then",
    }
    assert len(search("--folder", "features/steps/")) == len(search()) > 10


@pytest.mark.parametrize(("option", "known"), [("--tag", "smoke"), ("--folder", "features/steps")])
def test_an_unknown_tag_or_folder_names_the_known_ones(racing, capsys, option, known):
    assert main(["search", "--project", str(racing), option, "nowhere"]) == 2
    assert known in capsys.readouterr().err


def test_json_holds_parameters_usages_and_tables(search):
    steps = {step["function"]: step for step in search()}
    assert steps["set_surface"]["parameters"] == [
        {
            "name": "surface",
            "kind": "word",
            "choices": ["dry", "wet", "icy"],
            "optional": False,
            "values_seen": ["dry", "wet"],
        }
    ]
    assert steps["set_surface"]["usages"][0] == {
        "file": "features/braking.feature",
        "line": 13,
        "text": "the track is dry",
    }
    assert steps["add_rivals"]["table_columns"] == ["driver", "lap time"]
    assert len(steps["set_specification"]["usages"]) == 2  # an outline's line counts once


def test_the_bar_shows_only_while_indexing_and_never_among_the_results(tmp_path, capsys):
    arguments = ["search", "brakes to a stop", "--project", str(copy_example(tmp_path / "racing"))]
    main(arguments)
    first = capsys.readouterr()
    main(arguments)
    second = capsys.readouterr()
    assert "Indexing" in first.err
    assert second.err == ""
    assert first.out == second.out
    assert first.out.startswith("When the driver brakes to a stop\n    An emergency stop.")


def test_markdown_keeps_text_as_text_and_a_broken_file_hides_nothing(tmp_path, capsys):
    root = copy_example(tmp_path / "racing")
    (root / "features/steps/awkward.py").write_text(AWKWARD, encoding="utf-8")
    (root / "features/steps/broken.py").write_text("def (", encoding="utf-8")
    line = "When I say <b>``` | x</b> to *all* | [them](http://example.test)"
    (root / "features/awkward.feature").write_text(f"Feature: F\n Scenario: S\n  {line}\n", encoding="utf-8")
    assert main(["search", "--markdown", "--project", str(root)]) == 0
    printed = capsys.readouterr()
    html = MarkdownIt().enable("table").render(printed.out)
    assert (
        "<h3>When I say &lt;b&gt;&lt;words&gt;&lt;/b&gt; to *all* | [them](http://example.test)</h3>" in html
    )
    assert "<p># Not a heading &lt;script&gt;alert(1)&lt;/script&gt;</p>" in html
    assert "<td>``` | x</td>" in html
    assert "<h3>Given the track is &lt;surface&gt;</h3>" in html
    assert "broken.py" in printed.err


def test_a_damaged_cache_is_made_again_under_any_path(tmp_path, capsys, monkeypatch):
    cache = tmp_path / "the cache é"
    monkeypatch.setenv("BDDASSIST_CACHE_DIR", str(cache))
    arguments = ["search", "brakes to a stop", "--project", str(copy_example(tmp_path / "Zoë's game 峠"))]
    main(arguments)
    expected = capsys.readouterr().out
    (file,) = cache.glob("index-*")
    whole = file.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", b"junk", whole[:middle], whole[:middle] + b"flip" + whole[middle + 4 :]):
        file.write_bytes(damaged)
        assert main(arguments) == 0
        printed = capsys.readouterr()
        assert "Indexing" in printed.err
        assert printed.out == expected
