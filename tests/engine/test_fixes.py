from unittest.mock import AsyncMock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.judge.spoiling import exposed, picture_of, tilted, tinted
from tests.needs import shared
from venus.edit import Edit
from venus.imaging.editing import apply_edit
from venus.testing import ScriptedProvider


@pytest.fixture(scope="module")
def scene():
    """Gray blocks of every tone, under a level sky."""
    blocks = np.random.default_rng(1).integers(5, 150, (40, 60), dtype=np.uint8)
    blocks[:18] = 238
    return Image.fromarray(blocks).resize((900, 600), Image.Resampling.NEAREST).convert("RGB")


async def tried(engine, image):
    picture = picture_of(image)
    return await engine.try_fixes(picture, await engine.review(picture))


@pytest.mark.parametrize("model", [None, ScriptedProvider()], ids=["built-in", "a model misses it"])
async def test_a_dark_copy_is_offered_the_exposure_that_it_lost(jury, scene, model):
    [fix] = await tried(jury(model), exposed(scene, 0.4))

    mended = apply_edit(exposed(scene, 0.4), fix.edit)
    assert np.abs(np.asarray(mended, float) - np.asarray(scene)).mean() < 8
    assert fix.after > fix.before
    assert f"Exposure {fix.edit.exposure:+.1f} EV" in fix.text


@pytest.mark.parametrize("gains", [(1.6, 1.6, 1.6), (0.78, 1, 1.2), (0.88, 1.15, 0.88)])
async def test_the_edit_takes_back_most_of_a_brightening_or_a_cast(jury, gains):
    photo = Image.open(shared("quality") / "sample" / "images" / "football.jpg")
    photo.thumbnail((700, 700))
    copy = tinted(photo, gains)

    fix, *_ = await tried(jury(), copy)

    left, was = (
        np.abs(np.asarray(i, float) - photo).mean() for i in (apply_edit(copy, fix.edit), copy)
    )
    assert left < was / 2


async def test_an_edit_that_measures_worse_is_not_shown_to_the_image_model(
    jury, scene, monkeypatch
):
    engine = jury(ScriptedProvider({"advice": [{"fixes": ["Darken."], "edit": {"exposure": -3}}]}))
    picture = picture_of(scene)
    verdict = await engine.review(picture)
    monkeypatch.setattr(engine.builtin, "embed", embed := AsyncMock())

    await engine.try_fixes(picture, verdict)

    assert [call.args for call in embed.await_args_list] == [(picture,)]


@pytest.mark.parametrize("degrees", [3, -4])
async def test_a_tilted_copy_is_turned_back(jury, scene, degrees):
    [fix] = await tried(jury(), tilted(scene, degrees))

    assert fix.edit.rotate == pytest.approx(degrees, abs=0.5)


@pytest.mark.parametrize(("gain", "stops", "offered"), [(1, -3, False), (0.5, 2, True)])
async def test_a_models_edit_is_offered_only_if_it_helps(jury, scene, gain, stops, offered):
    model = ScriptedProvider({"advice": [{"fixes": ["Step closer."], "edit": {"exposure": stops}}]})

    fixes = await tried(jury(model), exposed(scene, gain))

    assert (Edit(exposure=stops) in [fix.edit for fix in fixes]) == offered


async def test_an_impossible_edit_costs_no_second_call(jury, picture):
    model = ScriptedProvider({"advice": [{"fixes": ["Step closer."], "edit": {"exposure": 50}}]})

    verdict = await jury(model).review(picture)

    assert (verdict.incidents, verdict.transcript[-1].statement.edit) == ([], None)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-15, 15), st.integers(1, 300), st.integers(1, 300))
def test_straightening_leaves_no_empty_corner(degrees, width, height):
    edited = apply_edit(Image.new("RGB", (width + 40, height + 40), "white"), Edit(rotate=degrees))

    assert np.asarray(edited).min() == 255


def test_no_edit_changes_nothing(scene):
    assert apply_edit(scene, Edit()).tobytes() == scene.tobytes()
