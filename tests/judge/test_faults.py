import re
from functools import partial

import numpy as np
import pytest
from PIL import Image

from tests.judge.spoiling import (
    blurred,
    exposed,
    in_linear_light,
    noisy,
    picture_of,
    tilted,
    tinted,
)
from tests.needs import shared
from venus.imaging import prepare
from venus.jurors.builtin import check_claim, describe
from venus.region import Region


def shaken(image):
    pixels = np.asarray(image, dtype=np.float32)
    smear = np.mean([np.roll(pixels, shift, axis=1) for shift in range(15)], axis=0)
    return Image.fromarray(smear.astype(np.uint8)).crop((15, 0, *image.size))


SPOILS = [
    ("soft_focus", partial(blurred, radius=2)),
    ("soft_focus", partial(blurred, radius=15)),
    ("underexposed", partial(exposed, gain=0.6)),
    ("underexposed", partial(exposed, gain=0.1)),
    ("overexposed", partial(exposed, gain=2.5)),
    ("noise", partial(noisy, deviation=12)),
    ("cast", partial(tinted, gains=(0.88, 1.15, 0.88))),
]


def faults(verdict):
    return {finding.kind for finding in verdict.findings} - {None}


@pytest.mark.parametrize("name", ["spiral-stairs", "museum-hall"])
@pytest.mark.parametrize(("kind", "spoil"), SPOILS)
def test_a_spoiled_copy_scores_lower_and_its_fault_is_named(measuring, sample, name, kind, spoil):
    image = sample(name, 700)
    clean, spoiled = picture_of(image), picture_of(spoil(image))

    original, copy = measuring.review_sync(clean), measuring.review_sync(spoiled)

    assert faults(original) == set()
    finding = next(finding for finding in copy.findings if finding.kind == kind)
    assert finding.text in copy.critique
    assert copy.total < original.total
    assert copy.technical < original.technical
    assert check_claim(spoiled.measurements, kind, finding.region) == "confirmed"
    assert check_claim(clean.measurements, kind, Region()) != "confirmed"


@pytest.mark.parametrize(("degrees", "side"), [(4, "left"), (-3, "right")])
def test_a_tilted_horizon_is_named_with_its_angle(measuring, sample, degrees, side):
    verdict = measuring.review_sync(tilted(sample("pier-at-dusk"), degrees))

    assert faults(verdict) == {"tilt"}
    named = re.search(rf"tilts (\S+)° down to the {side}", verdict.critique)
    assert float(named[1]) == pytest.approx(abs(degrees), abs=0.5)


@pytest.mark.parametrize("degrees", [-4, 6])
def test_a_soft_horizon_behind_players_is_found(sample, degrees):
    measurements = picture_of(tilted(sample("football"), degrees)).measurements

    assert check_claim(measurements, "tilt", Region()) == "confirmed"
    assert measurements.lean.angle == pytest.approx(degrees, abs=1.5)


@pytest.mark.parametrize("degrees", [-8, -5, -3, 4, 8])
def test_a_tilt_that_is_too_faint_to_name_is_not_ruled_out(sample, degrees):
    measurements = picture_of(tilted(sample("football"), degrees)).measurements

    assert check_claim(measurements, "tilt", Region()) != "contradicted"


@pytest.mark.parametrize("fill", ["black", "white"])
@pytest.mark.parametrize("expand", [False, True])
def test_a_tilt_with_filled_corners_is_found(sample, fill, expand):
    turned = sample("pier-at-dusk").rotate(5, Image.Resampling.BICUBIC, expand, fillcolor=fill)

    measurements = picture_of(turned).measurements

    assert check_claim(measurements, "tilt", Region()) == "confirmed"
    assert measurements.lean.angle == pytest.approx(5, abs=0.6)


@pytest.mark.parametrize("name", ["football", "trumpet", "paper-lantern"])
def test_overexposure_in_linear_light_is_named_in_dark_photos_too(measuring, sample, name):
    assert "overexposed" in faults(measuring.review_sync(in_linear_light(sample(name), (4, 4, 4))))


@pytest.mark.parametrize(
    ("gains", "hue"),
    [
        ((1.5, 1, 0.55), "yellow-orange"),
        ((0.6, 1, 1.6), "blue"),
        ((0.8, 1.4, 0.8), "green"),
        ((1.2, 0.7, 1.2), "magenta"),
    ],
)
def test_a_cast_is_named_by_its_hue(measuring, sample, gains, hue):
    verdict = measuring.review_sync(in_linear_light(sample("racehorse"), gains))

    assert f"A {hue} color cast" in verdict.critique


@pytest.mark.parametrize(
    "name",
    [
        "potted-succulent",  # a soft background
        "marsh-birds",  # silhouettes against a sunset
        "pier-at-dusk",  # a sunset's color
        "trumpet",  # low key
        "plant-study",  # high key
        "sepia-profile",
        "green-diagonal",  # a deliberate slope
    ],
)
def test_a_choice_of_style_is_no_fault(measuring, sample, name):
    assert faults(measuring.review_sync(sample(name, 2048))) == set()


def test_camera_shake_is_named_though_edges_along_it_stay_crisp(measuring, sample):
    assert faults(measuring.review_sync(shaken(sample("spiral-stairs", 700)))) == {"soft_focus"}


@pytest.mark.parametrize("name", ["Dirt 3", "Rocks 5"])
def test_texture_from_edge_to_edge_is_not_noise(measuring, name):
    photo = shared("quality") / "oasis" / "images" / f"{name}.jpg"

    assert "noise" not in faults(measuring.review_sync(photo))


def test_a_white_backdrop_is_not_overexposure(measuring, sample):
    image = Image.new("RGB", (900, 700), "white")
    image.paste(sample("coral", 420), (240, 160))

    assert "overexposed" not in faults(measuring.review_sync(image))


@pytest.mark.parametrize("name", ["leica-t-orientation-8-void-gps.jpg", "motorola-empty-gps.jpg"])
def test_a_large_photo_is_not_soft_or_noisy_for_its_size(measuring, name):
    assert not faults(measuring.review_sync(shared("photos") / name)) & {"soft_focus", "noise"}


def test_a_small_photo_does_not_pass_for_its_size(measuring, sample):
    assert "soft_focus" in faults(measuring.review_sync(blurred(sample("football", 500), 1.5)))


@pytest.mark.parametrize("kind", ["soft_focus", "overexposed", "underexposed", "noise", "cast"])
def test_a_false_claim_is_contradicted(sample, kind):
    measurements = prepare(sample("spiral-stairs")).measurements

    assert check_claim(measurements, kind, Region()) == "contradicted"


def test_a_claim_is_checked_in_its_own_region(sample):
    measurements = prepare(sample("potted-succulent")).measurements
    plant = Region(x=0.55, y=0.2, width=0.15, height=0.25)
    room = Region(x=0, y=0, width=0.4, height=0.4)

    assert check_claim(measurements, "soft_focus", plant) == "contradicted"
    assert check_claim(measurements, "soft_focus", room) == "judgement"


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("pier-at-dusk", "contradicted"),  # a crisp horizon
        ("football", "contradicted"),  # a soft one
        ("dark-facade", "contradicted"),  # plumb walls, with floors in perspective
        ("hibiscus", "judgement"),
    ],
)
def test_tilt_is_contradicted_only_where_something_is_level_or_plumb(sample, name, check):
    assert check_claim(prepare(sample(name)).measurements, "tilt", Region()) == check


def test_low_key_is_not_underexposed_though_its_shadows_may_be_too_dark(sample):
    measurements = prepare(sample("paper-lantern")).measurements
    shadows = Region(x=0.6, y=0, width=0.4, height=0.5)

    assert check_claim(measurements, "underexposed", Region()) == "contradicted"
    assert check_claim(measurements, "underexposed", shadows) == "judgement"


@pytest.mark.parametrize("region", [Region(x=1, y=1), Region(x=0.5, y=0.5, width=0, height=0)])
def test_a_region_without_area_is_checked_at_its_point(region):
    measurements = prepare(Image.new("RGB", (64, 64), "gray")).measurements

    assert check_claim(measurements, "overexposed", region) == "contradicted"


def test_the_line_for_a_prompt_is_short_and_names_the_faults(sample):
    line = describe(picture_of(exposed(blurred(sample("football"), 3), 0.4)))

    assert line.endswith("soft focus, underexposed")
    assert len(line) < 160
