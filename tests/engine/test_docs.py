"""The examples in the docs are run as they are written, but for the model's address."""

import re

import pytest

from tests.needs import ROOT
from tests.site_fixtures import jpeg_bytes
from venus_site.config import Config
from venus_site.jury import build_engine


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def on_loopback(example, server):
    return example.replace("http://localhost:11434/v1", server.url)


@pytest.mark.parametrize(
    "example", blocks("library.md", "python"), ids=["first", "model", "resume", "photos"]
)
def test_a_library_example_runs(example, tmp_path, monkeypatch, model_server, capsys):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["heron.jpg", "harbor.jpg"]):
        (tmp_path / name).write_bytes(jpeg_bytes(seed))
    monkeypatch.setattr(
        "venus.jurors.builtin.BuiltinJudge._load", lambda self: self._warmed.set_result(None)
    )

    exec(on_loopback(example, model_server), {})

    assert bool(re.search(r"\d\.\d", capsys.readouterr().out)) == ("print(" in example)


async def test_the_jury_file_example_seats_its_models(tmp_path, model_server, picture):
    [example] = blocks("jury.md", "toml")
    (tmp_path / "jury.toml").write_text(on_loopback(example, model_server))
    settings = {"model": "main", "base_url": model_server.url, "jury_file": tmp_path / "jury.toml"}
    engine = build_engine(Config(_env_file=None, provider="openai", **settings))

    verdict = await engine.review(picture, genre="portrait", depth="panel")

    assert [opinion.judge for opinion in verdict.panel.opinions] == ["a-stronger-model", "main"]
    assert verdict.usage.cost > 0


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
