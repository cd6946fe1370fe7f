import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.scripts import asked, proposal, request_for, text_of
from venus import Refused
from venus.flows.ranking import rank
from venus.providers import Jpeg
from venus.tasks import Outcome
from venus.testing import ScriptedProvider

PHOTOS = [f"photo_{number}" for number in range(1, 11)]


def shown(request):
    return [part.data for part in request.shared if isinstance(part, Jpeg)]


def comparison(*scores):
    return proposal(*scores, targets=PHOTOS, dimension="pose_body")


@pytest.mark.parametrize("size", [2, 10])
async def test_a_series_has_every_photo_in_every_round(jury, pictures, size):
    model = ScriptedProvider()

    verdict = await jury(model).review(pictures[:size], group="joint", genre="portrait")

    assert all(shown(r) == [p.jpeg for p in pictures[:size]] for r in model.requests)
    assert verdict.total
    assert verdict.summary
    assert verdict.photo_notes is None
    assert not any("comment" in text_of(r) + str(r.schema) for r in model.requests)


async def test_photo_notes_must_cover_each_photo(jury, pictures):
    model = ScriptedProvider(
        {"photo_notes": [{"photos": {"photo_1": {"comment": "x", "score": 5}}}]}
    )

    verdict = await jury(model).review(pictures[:3], group="joint", photo_notes=True)

    assert "photo_2: Field required" in text_of(request_for(model, "photo_notes"))
    assert len(verdict.photo_notes) == 3


async def test_a_comparison_is_judged_in_both_orders(jury, pictures):
    model = ScriptedProvider({"proposal": [comparison(4, 8, 6), comparison(6.4, 8, 4)]})

    verdict = await jury(model).review(
        pictures[:3], group="compare", genre="portrait", depth="quick"
    )

    assert shown(model.requests[1]) == shown(model.requests[0])[::-1]
    assert [(p.index, p.rank, p.score, p.too_close_to) for p in verdict.ranking] == [
        (1, 1, 8, []),
        (2, 2, 6.2, []),
        (0, 3, 4, []),
    ]


async def test_a_model_that_favors_the_first_photo_is_caught(jury, pictures):
    model = ScriptedProvider()

    verdict = await jury(model).review(pictures[:2], group="compare", photo_notes=True)

    assert asked(model).count("arbitration") == 2
    assert [place.too_close_to for place in verdict.ranking] == [[1], [0]]
    assert verdict.needs_editor
    assert [n.score for n in verdict.photo_notes] == [place.score for place in verdict.ranking]


@pytest.mark.parametrize("group", ["joint", "compare"])
async def test_the_built_in_judge_takes_groups(jury, pictures, group):
    verdict = await jury().review(pictures[:4], group=group, photo_notes=True)

    assert len(verdict.photo_notes) == 4
    assert verdict.summary
    assert (verdict.total is None) == (verdict.ranking is not None) == (group == "compare")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=2, max_size=10))
def test_a_ranking_is_complete_and_sure_only_where_both_orders_agree(tenths):
    def outcome(values):
        scores = {photo: value / 10 for photo, value in zip(PHOTOS, values, strict=False)}
        return Outcome(genre="portrait", subtype="studio", scores=scores, findings=[])

    places = rank(outcome([a for a, _ in tenths]), outcome([b for _, b in reversed(tenths)]))

    assert (
        sorted(p.index for p in places) == [p.rank - 1 for p in places] == list(range(len(tenths)))
    )
    for above in places:
        for below in places[above.rank :]:
            agreed = all(
                a > b for a, b in zip(tenths[above.index], tenths[below.index], strict=True)
            )
            assert (below.index not in above.too_close_to) == agreed


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (1, {"group": "joint"}, "2 to 10 photos, not 1"),
        (11, {"group": "compare"}, "2 to 10 photos, not 11"),
        (2, {}, "series or a comparison"),
        (2, {"group": "both"}, "not one of: joint, compare"),
        (1, {"note": "x" * 2001}, "2,000 characters"),
    ],
)
async def test_a_request_past_a_limit_is_refused_before_any_photo_is_read(
    jury, count, options, message
):
    with pytest.raises(Refused, match=message):
        await jury().review([b"not read"] * count, **options)
