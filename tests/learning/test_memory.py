from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.learning.made_up import direction, near
from venus.learning import memory
from venus.learning.habits import habits_in
from venus.learning.lessons import Point, scrubbed
from venus.learning.memory import Memory, recall

PHOTO = direction(1)


def lesson(topic="pose_body", *, distance=0.3, genre="portrait", text="Look again.", **more):
    return Memory(Point(genre, topic, "lower"), text, near(PHOTO, distance=distance), **more)


def test_neither_weight_nor_a_pin_brings_a_lesson_to_an_unrelated_photo():
    assert recall([lesson(weight=5, pinned=True)], [direction(2)], "portrait") == []


def test_a_lesson_of_another_genre_needs_a_closer_photo():
    lessons = [lesson("a", distance=0.88), lesson("b", distance=0.3)]

    assert recall(lessons, [PHOTO], "portrait") == [1, 0]
    assert recall(lessons, [PHOTO], "sports") == [1]


def test_pinned_lessons_come_first_then_the_weightiest_and_one_to_a_topic():
    lessons = [lesson("a"), lesson("a", weight=2), lesson("b", distance=0.8, pinned=True)]

    assert recall(lessons, [PHOTO], "portrait") == [2, 1]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.tuples(st.sampled_from("a光"), st.integers(1, 400)), max_size=8))
def test_what_is_recalled_fits_the_budget(texts):
    lessons = [lesson(str(n), text=letter * count) for n, (letter, count) in enumerate(texts)]

    recalled = [lessons[index].text for index in recall(lessons, [PHOTO], "portrait")]

    assert len(recalled) <= 3
    assert len("".join(recalled).encode()) <= 3 * memory.TOKEN_BUDGET


def test_an_unused_lesson_loses_half_its_weight_in_ninety_days():
    assert memory.faded(2, timedelta(days=180)) == 0.5


@pytest.mark.parametrize(
    "private",
    [
        "ann@example.org",
        "@ann_shoots",
        "https://example.org/a?b",
        "IMG_2041.CR3",
        "DSC01234",
        "51.5072,-0.1276",
        "+44 20 7946 0958",
        "Ann's Wedding",
    ],
)
def test_private_details_are_scrubbed(private):
    said = f"Too flat,\nsee {private} for why."

    assert scrubbed(said, ["ann's wedding"]) == "Too flat, see … for why."


def test_the_language_of_photography_is_kept():
    said = "At f/2.8, 1/1000 s and ISO 3200-6400 it tilts 2.5° and deserves 7.5."

    assert scrubbed(said, ["", "a"]) == said


def test_a_habit_needs_three_photos_and_a_fair_share():
    noisy, weak, strong = ["fault:noise"], ["weak:lighting_quality"], ["strong:color_mood"]

    assert habits_in([noisy] * 2) == habits_in([noisy] * 3 + [[]] * 17) == []
    assert habits_in([weak] * 3 + [["even:lighting_quality"]] * 3) == []
    assert [habit.text for habit in habits_in([strong + noisy] * 4 + [strong + weak] * 3)] == [
        "Watch for noise: it showed in 4 of your last 7 photos.",
        "Lighting is the thing to practice: it lagged in 3 of 3 recent photos.",
        "Color and mood is a strength to build on: it led in 7 of 7 recent photos.",
    ]
