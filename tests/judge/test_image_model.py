import asyncio
import tomllib

import numpy as np
import pytest

from tests.judge.spoiling import blurred, exposed, noisy, picture_of
from venus.genres import GENRES
from venus.jurors.builtin.dimensions import DIMENSIONS
from venus.jurors.builtin.embed_prompts import HERE, strings_in
from venus.jurors.builtin.encoder import Encoder
from venus.jurors.builtin.graph import SHIPPED, vision_tower


def test_the_shipped_graph_is_current():
    assert SHIPPED.read_bytes() == vision_tower()


def test_the_shipped_vectors_are_those_of_the_prompts():
    prompts = tomllib.loads((HERE / "prompts.toml").read_text("utf-8"))

    assert set(np.load(HERE / "prompts.npz")["names"]) == set(strings_in(prompts))
    for key, genre in GENRES.items():
        assert prompts["genres"][key].keys() == genre.subtypes.keys()
        assert genre.dimensions.keys() <= prompts["dimensions"].keys() & DIMENSIONS.keys()


@pytest.mark.parametrize(
    ("name", "genre"),
    [("surfer", "sports"), ("museum-hall", "architecture"), ("hibiscus", "nature")],
)
def test_it_finds_the_genre(seeing, sample, name, genre):
    verdict = seeing.review_sync(sample(name))

    assert (verdict.genre, verdict.genre_unsure) == (genre, False)
    assert "SigLIP2" in verdict.judge
    assert 0 < len(verdict.estimates) < 5


def test_the_same_photo_gets_the_same_verdict_and_its_spoiled_copies_a_lower_one(seeing, sample):
    image = sample("pier-at-dusk")
    first, second = (seeing.review_sync(picture_of(image)) for _ in range(2))

    assert (first.dimensions, first.critique) == (second.dimensions, second.critique)
    for copy in (blurred(image, 2), exposed(image, 0.6), noisy(image, 10)):
        assert seeing.review_sync(picture_of(copy)).total < first.total


def test_a_panels_reviewers_rest_on_different_evidence(seeing, sample):
    verdict = seeing.review_sync(blurred(sample("slot-canyon"), 3), depth="panel")

    totals = {opinion.speciality: opinion.first_total for opinion in verdict.panel.opinions}
    assert totals["craft"] < totals["story"]
    assert [finding.kind for finding in verdict.findings if finding.kind] == ["soft_focus"]


async def test_a_photo_is_embedded_once(seeing, sample, monkeypatch):
    runs, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda *args: runs.append(1) or embed(*args))
    picture = picture_of(sample("coral"))

    await asyncio.gather(seeing.review(picture), seeing.builtin.embed(picture))

    assert len(runs) == 1
    assert np.linalg.norm(picture.embedding) == pytest.approx(1)
