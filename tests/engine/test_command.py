import json
import re

import pytest
from click.testing import CliRunner

from tests.site_fixtures import free_port, jpeg_bytes
from venus_site.cli import main

KEYS = {"file", "genre", "judge", "total", "dimensions", "technical", "house_score", "confidence"}
KEYS |= {"needs_editor", "degraded", "critique", "findings", "fixes", "transcript", "usage"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shoot").mkdir()
    for seed, name in enumerate(["a.jpg", "b [bold].JPG", "c.jpeg"]):
        (tmp_path / "shoot" / name).write_bytes(jpeg_bytes(seed))
    return tmp_path / "shoot"


def review(*arguments, **env):
    return CliRunner().invoke(main, ["review", *arguments], env=env, catch_exceptions=False)


def model_at(url):
    return {
        "VENUS_PROVIDER": "openai",
        "VENUS_MODEL": "m",
        "VENUS_BASE_URL": url,
        "VENUS_API_KEY": "k",
    }


def test_a_bad_file_is_named_and_the_others_go_on(folder):
    (folder / "broken.jpg").write_text("Not a photo.")
    (folder / "notes.txt").write_text("Passed over.")

    result = review("shoot", "--json")

    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["file"] for line in lines] == ["shoot/a.jpg", "shoot/b [bold].JPG", "shoot/c.jpeg"]
    assert all(line.keys() >= KEYS and isinstance(line["critique"], str) for line in lines)
    assert "shoot/broken.jpg: " in result.stderr
    assert "notes.txt" not in result.stderr
    assert result.exit_code == 1


def test_a_comparison_ranks_the_files():
    [line] = review("shoot", "--group", "compare", "--json").stdout.splitlines()

    ranking = json.loads(line)["ranking"]
    assert [place["rank"] for place in ranking] == [1, 2, 3]
    assert sorted(p["file"] for p in ranking) == [
        "shoot/a.jpg",
        "shoot/b [bold].JPG",
        "shoot/c.jpeg",
    ]


def test_the_report_is_plain_when_piped_and_markup_stays_text(model_server):
    model_server.say('{"text":"[red]Bold[/] :smile:"}', "strengths")

    result = review("shoot/b [bold].JPG", "--genre", "Portrait", **model_at(model_server.url))

    assert "shoot/b [bold].JPG" in result.stdout
    assert "[red]Bold[/] :smile:" in result.stdout
    assert "Expression" in result.stdout
    assert "\x1b" not in result.output


def test_a_wrong_key_stops_the_run(model_server):
    model_server.fail("bad_key", times=None)

    result = review("shoot", **model_at(model_server.url))

    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("Error:") == 1
    assert "key" in result.stderr


def test_an_unreachable_model_is_named_beside_a_degraded_verdict():
    url = f"http://127.0.0.1:{free_port()}/v1"

    result = review("shoot/a.jpg", "--json", **model_at(url))

    assert json.loads(result.stdout)["degraded"]
    assert "degraded to the built-in judge" in result.stderr
    assert "127.0.0.1" in result.stderr


def test_the_report_and_the_json_come_in_the_language_asked_for():
    report = review("shoot/a.jpg", "--language", "zh-Hans").stdout
    line = review("shoot/a.jpg", "--language", "zh-hans", "--json").stdout

    assert re.findall("[A-Za-z]{3,}", report) == ["shoot", "jpg", "genre"]
    assert not re.search("[A-Za-z]{3,}", json.loads(line)["critique"])
