import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venus import Refused
from venus.genres import GENRES, genre_named

SUBTYPES = [(genre, subtype) for genre in GENRES.values() for subtype in genre.subtypes]


@pytest.mark.parametrize("genre", GENRES.values(), ids=GENRES)
def test_the_rubric_anchors_every_dimension_and_names_every_subtype(genre):
    for key in genre.dimensions:
        assert re.search(rf"^{key}: .*\b3 .+; 5 .+; 7 .+; 9 ", genre.rubric, re.MULTILINE)
    for key in genre.subtypes:
        assert key in genre.rubric.splitlines()[-1]
        assert sum(genre.weights(key).values()) == 100


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(SUBTYPES), st.lists(st.integers(0, 100), min_size=5, max_size=5))
def test_the_total_is_the_weighted_mean_rounded_half_up(pair, tenths):
    genre, subtype = pair
    exact = Fraction(
        sum(t * w for t, w in zip(tenths, genre.weights(subtype).values(), strict=True)), 100
    )

    total = genre.total(
        subtype, {key: t / 10 for key, t in zip(genre.dimensions, tenths, strict=True)}
    )

    assert -Fraction(1, 2) < round(total * 10) - exact <= Fraction(1, 2)


@pytest.mark.parametrize("name", ["fine_art", "Fine art", " FINE-ART "])
def test_a_genre_is_found_as_people_type_it(name):
    assert genre_named(name).key == "fine_art"


def test_an_unknown_genre_lists_the_known():
    with pytest.raises(Refused, match=r"“food” is not a genre.*portrait, landscape"):
        genre_named("food")
