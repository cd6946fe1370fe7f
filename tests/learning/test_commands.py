"""`venus calibrate` and `venus bench`, on measurements alone or with a scripted model."""

import json
import re
from io import BytesIO
from itertools import count

import pytest
from click.testing import CliRunner
from PIL import Image, ImageFilter

from tests.site_fixtures import jpeg_bytes
from venus.providers import ModelFault
from venus.testing import ScriptedProvider, scripted_reply, task_name
from venus_site.cli import main

PHOTOS = 11


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Its owner likes photos the better the softer they are, as no jury does."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VENUS_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "set").mkdir()
    for n in range(PHOTOS):
        noise = Image.effect_mandelbrot((160, 120), (-2, -1, 1, 1), 30).convert("RGB")
        image = Image.blend(Image.open(BytesIO(jpeg_bytes(0, (160, 120)))), noise, 0.5)
        image.filter(ImageFilter.GaussianBlur(n / 4)).save(tmp_path / "set" / f"p&{n}.png")
    write_scores(tmp_path)
    return tmp_path


@pytest.fixture
def with_model(monkeypatch, jury):
    def with_model(provider):
        monkeypatch.setattr("venus_site.cli._kept.build_engine", lambda _: jury(provider))
        monkeypatch.setattr("venus.flows.hearing.BACKOFF_SECONDS", 0)
        return provider

    return with_model


def write_scores(folder, *more):
    rows = ["file,score", *(f"p&{n}.png,{n * 0.9:.1f}" for n in range(PHOTOS)), *more]
    (folder / "set" / "scores.csv").write_text("\n".join(rows))


def venus(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def calibrate(out="taste.json"):
    return venus("calibrate", "set/scores.csv", "--out", out)


def bench(*options):
    return venus("bench", "set/scores.csv", "--json", "--sample", "2", *options)


def test_a_calibrated_taste_ranks_as_its_owner_does(folder):
    assert calibrate().exit_code == 0

    shown = venus("review", "set/p&1.png", "set/p&9.png", "--taste", "taste.json", "--json")

    sharp, soft = map(json.loads, shown.stdout.splitlines())
    assert sharp["total"] > soft["total"]
    assert sharp["house_score"] + 3 < soft["house_score"]
    assert json.loads(bench("--taste", "taste.json").stdout)["spearman"]["value"] > 0.9


def test_a_sheet_as_a_spreadsheet_saves_it_gives_the_same_taste(folder):
    calibrate("plain.json")
    rows = [f"P&{n}.PNG;{n * 0.9:.1f}".replace(".PNG", "").replace(".", ",") for n in range(PHOTOS)]
    text = "\r\n".join(["My scores", "File;Score", *reversed(rows), "unrated.png;"])
    (folder / "set" / "scores.csv").write_text(text, "utf-16", newline="")

    assert calibrate().exit_code == 0
    assert (folder / "taste.json").read_text() == (folder / "plain.json").read_text()


def test_a_bad_file_is_named_and_the_others_go_on(folder):
    (folder / "set" / "notes.jpg").write_text("no photo")
    write_scores(folder, "gone.jpg,5", "notes.jpg,5")

    result = calibrate()

    assert result.exit_code == 1
    assert "Line 13, “gone.jpg”" in result.stderr
    assert "Line 14, “notes.jpg”" in result.stderr
    assert json.loads((folder / "taste.json").read_text())["fitted_on"]["photos"] == PHOTOS


@pytest.mark.parametrize(
    ("row", "out", "cause"),
    [
        ("p&1.png,75", "taste.json", "Line 13: the score 75 is not from 0 to 10"),
        ("p&1.png,nan", "taste.json", "is not a number"),
        ("", "nowhere/taste.json", "cannot be written"),
        ("", "set/scores.csv", "holds your scores"),
    ],
)
def test_a_mistake_is_refused_before_any_call(folder, with_model, row, out, cause):
    model = with_model(ScriptedProvider())
    write_scores(folder, row)

    result = calibrate(out)

    assert (result.exit_code, model.requests) == (1, [])
    assert cause in result.stderr


def test_bench_gives_a_table_and_a_page(folder):
    result = venus("bench", "set/scores.csv", "--measure", "technical", "--sample", "2")

    assert float(re.search(r"Spearman +(\S+)", result.stdout)[1]) < -0.7
    assert "flipped 0 of 2 comparisons" in result.stdout
    page = (folder / "venus-bench.html").read_text()
    assert (page.count("<svg"), "p&amp;" in page) == (4, True)


def test_bench_sees_a_model_that_wobbles_and_favors_the_first_photo(folder, with_model):
    calls = count()

    def wobbling(prompt):
        reply = scripted_reply(prompt)
        wobble = task_name(prompt) == "proposal"
        return reply.replace("7.4", f"{7 + next(calls) / 10:.1f}") if wobble else reply

    model = with_model(ScriptedProvider(reply=wobbling))

    figures = json.loads(bench("--depth", "quick").stdout)

    assert figures["order"] == {"pairs": 2, "flipped": 2, "tied": 0}
    assert figures["repeats"]["mean_spread"] > 0
    assert (figures["debate"], figures["cost"]["calls"]) == (None, len(model.requests))


def test_bench_resumes_and_pays_for_no_call_twice(folder, with_model):
    broken = with_model(ScriptedProvider({"objection": [ModelFault("refusal", "No.")]}))
    first = bench("--sample", "0")
    assert (first.exit_code, json.loads(first.stdout)["photos"]) == (1, PHOTOS - 1)
    assert "left out, since the model failed" in first.stderr
    for path in (folder / "data" / "bench").iterdir():
        path.write_text(path.read_text() + '\n{"slot": {"sta')

    mended = with_model(ScriptedProvider())
    second = bench("--sample", "0")
    asked = [request.schema["title"] for request in mended.requests]

    assert (second.exit_code, json.loads(second.stdout)["photos"]) == (0, PHOTOS)
    assert (asked[0], asked.count("objection"), len(broken.requests) > 50) == ("objection", 1, True)
    assert not {"genre", "proposal"} & set(asked)
    assert bench("--sample", "0").stdout == second.stdout
    assert len(mended.requests) == len(asked)
