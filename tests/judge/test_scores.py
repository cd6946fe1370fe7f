import numpy as np
import pytest
from PIL import Image

from tests.judge.spoiling import blurred, picture_of, tinted
from venus.jurors.builtin import likeness
from venus.jurors.builtin.judge import VERSION


def hazy(image):
    return Image.blend(image, Image.new("RGB", image.size, "silver"), 0.4)


def test_scores_move_only_with_the_judges_version(seeing, sample):
    """When this fails after a change that was meant, raise `VERSION` and pin the new scores."""
    verdicts = [seeing.review_sync(sample(name)) for name in ("slot-canyon", "surfer", "buttercup")]

    scores = [score for verdict in verdicts for score in (verdict.total, verdict.technical)]

    # Processors round differently.
    assert (VERSION, scores) == (2, pytest.approx([8.5, 8.6, 8.0, 8.4, 4.4, 3.1], abs=0.25))


@pytest.mark.parametrize(
    ("aspect", "spoil"),
    [
        ("focus", lambda image: blurred(image, 4)),
        ("light", hazy),
        ("color", lambda image: tinted(image, (0.8, 1.2, 0.8))),
    ],
)
def test_the_image_model_sees_in_which_aspect_a_photo_is_spoiled(seeing, sample, aspect, spoil):
    images = [sample(name) for name in ("trumpet", "hibiscus", "surfer", "museum-hall")]

    def mean_embedding(images):
        pictures = [picture_of(image) for image in images]
        for picture in pictures:
            seeing.review_sync(picture)
        return np.mean([picture.embedding for picture in pictures], axis=0)

    good, bad = mean_embedding(images), mean_embedding(map(spoil, images))

    lost = {a: likeness.soundness(good, a) - likeness.soundness(bad, a) for a in likeness.TAUGHT}
    assert max(lost, key=lost.get) == aspect
    assert lost[aspect] > 0.5


def test_black_and_white_is_no_technical_fault(seeing, sample):
    images = [sample(name) for name in ("museum-hall", "racehorse", "pier-at-dusk")]

    color, gray = (
        [seeing.review_sync(image.convert(mode)).technical for image in images]
        for mode in ("RGB", "L")
    )

    assert np.mean(gray) == pytest.approx(np.mean(color), abs=0.4)


def test_good_sports_pictures_score_as_good_landscapes_do(seeing, sample):
    sports, landscapes = (
        np.mean([seeing.review_sync(sample(name)).total for name in names])
        for names in (("surfer", "rope-training"), ("pier-at-dusk", "windswept-tree"))
    )

    assert sports == pytest.approx(landscapes, abs=0.5)
