"""What the image model sees decides whether a color or a slope is a fault."""

import numpy as np
import pytest

from tests.judge.spoiling import picture_of, tilted, tinted
from tests.needs import shared
from venus.imaging import prepare
from venus.jurors.builtin import check_claim, describe
from venus.region import Region


def oasis(name):
    return prepare(shared("quality") / "oasis" / "images" / f"{name}.jpg")


def faults(verdict):
    return {finding.kind for finding in verdict.findings} - {None}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Lightning 3", "cast"),  # a violet night sky
        ("Dirt 5", "cast"),  # brown soil
        ("Roofing 3", "cast"),  # red tiles
        ("Parachuting 2", "overexposed"),  # a silhouette against a sunset
        ("Dog 18", "tilt"),  # the edge of a sofa
    ],
)
def test_what_belongs_to_the_scene_is_no_fault(seeing, name, kind):
    picture = oasis(name)

    assert kind not in faults(seeing.review_sync(picture))
    # The pixels do show it, so a model that holds it against the photo is not overruled.
    assert check_claim(picture.measurements, kind, Region()) == "confirmed"
    assert check_claim(picture.measurements, kind, Region(), picture.embedding) == "judgement"


def test_a_model_is_not_told_that_a_night_sky_has_a_cast(seeing):
    picture = oasis("Lightning 3")
    by_pixels_alone = describe(picture)

    seeing.review_sync(picture)

    assert ("cast" in by_pixels_alone, "cast" in describe(picture)) == (True, False)


def test_green_is_no_color_of_a_sunset(seeing, sample):
    copy = picture_of(tinted(sample("pier-at-dusk"), (0.8, 1.2, 0.8)))

    assert "cast" in faults(seeing.review_sync(copy))


@pytest.mark.parametrize(("name", "own_slope"), [("football", 0), ("flower-meadow", 1)])
async def test_an_uneven_horizon_is_named_and_straightened(seeing, sample, name, own_slope):
    picture = picture_of(tilted(sample(name), -7))

    verdict = await seeing.review(picture)
    fixes = await seeing.try_fixes(picture, verdict)

    assert "tilt" in faults(verdict)
    assert [fix.edit.rotate for fix in fixes if fix.edit.rotate] == [
        pytest.approx(own_slope - 7, abs=2.5)
    ]


def test_a_slanting_shore_under_a_level_horizon_is_no_tilt(seeing):
    assert "tilt" not in faults(seeing.review_sync(oasis("Yoga 3")))


def test_much_white_around_a_well_exposed_subject_is_not_overexposure(measuring):
    picture = oasis("Skydiving 4")

    assert np.mean(picture.measurements.tones.blown) > 25
    assert "overexposed" not in faults(measuring.review_sync(picture))
