import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from tests.judge.spoiling import noisy, picture_of, tilted
from venus.imaging.measurements import GRID, Measurements, measure


def measured(image):
    small = image.copy()
    small.thumbnail((1024, 1024))
    return measure(small, np.asarray(image.convert("L")))


def halves(size):
    image = Image.new("RGB", size, (200, 200, 200))
    ImageDraw.Draw(image).rectangle((0, size[1] * 0.44, *size), fill=(60, 60, 60))
    return image


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    width=st.sampled_from([1, 2, 9, 80, 1500]),
    height=st.sampled_from([1, 3, 40, 200]),
    levels=st.sampled_from([(0, 1), (255, 256), (0, 256), (120, 124)]),
)
def test_any_picture_gives_a_few_kilobytes_of_plain_json(width, height, levels):
    pixels = np.random.default_rng(0).integers(*levels, (height, width, 3)).astype(np.uint8)

    measurements = measured(Image.fromarray(pixels))

    stored = measurements.model_dump_json()
    assert len(stored) < 5000
    assert Measurements.model_validate_json(stored) == measurements


@pytest.mark.parametrize("size", [(600, 400), (3000, 2000)])
@pytest.mark.parametrize("radius", [1.5, 3])
def test_blur_is_measured_in_real_pixels_at_any_size(size, radius):
    detail = measured(halves(size).filter(ImageFilter.GaussianBlur(radius))).detail

    spreads = [spread for spread in detail.blur if spread is not None]
    assert np.median(spreads) == pytest.approx(radius, rel=0.35)


@pytest.mark.parametrize("size", [(600, 400), (2400, 1600)])
def test_noise_is_measured_in_real_pixels_at_any_size(size):
    # Independent noise of 12 in each channel is 8 in luma.
    assert measured(noisy(halves(size), 12)).detail.noise == pytest.approx(8, rel=0.3)
    assert measured(halves(size)).detail.noise == 0


@pytest.mark.parametrize("degrees", [-6, 0, 2.5])
def test_a_line_has_its_angle_counterclockwise(degrees):
    level = picture_of(tilted(halves((900, 600)), degrees)).measurements.lines.level
    upright = halves((600, 900)).transpose(Image.Transpose.ROTATE_90)
    plumb = picture_of(tilted(upright, degrees)).measurements.lines.plumb

    assert level[0].angle == pytest.approx(degrees, abs=0.3)
    assert plumb[0].angle == pytest.approx(degrees, abs=0.3)


def test_grids_run_row_by_row_from_the_top_left():
    image = Image.new("RGB", (800, 400), "gray")
    image.paste("white", (700, 0, 800, 50))

    blown = measured(image).tones.blown

    assert blown[GRID - 1] == sum(blown) == 100
