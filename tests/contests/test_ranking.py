import pytest

from contests import ranking, scoring, services
from contests.models import Duel, Entry, Phase, Status
from contests.ranking import duels_wanted, standings
from evaluations.models import Review
from venus.errors import Refused


@pytest.fixture
def screened(owner):
    """A contest with entries named a, b, c... that have these totals, and two places."""

    def make(*totals):
        contest = services.contest_create(by=owner, name="Salon")
        contest.shortlist, contest.phase = 2, Phase.SCREENED
        contest.save()
        for position, (name, total) in enumerate(zip("abcdefgh", totals, strict=False)):
            contest.entries.create(
                position=position,
                file=name,
                entrant=f"Entrant {name}",
                status=Status.JUDGED,
                total=total,
                review=Review.objects.create(owner=owner, batch=contest.batch),
            )
        return contest

    return make


def order(contest):
    return "".join(standing.entry.file for standing in standings(contest))


def doubted(contest):
    return "".join(each.entry.file for each in standings(contest) if each.needs_editor)


def score(contest, user, **values):
    editor, _ = contest.editors.get_or_create(user=user)
    for file, value in values.items():
        scoring.entry_score(editor=editor, entry=contest.entries.get(file=file), value=value)


@pytest.mark.parametrize(
    ("outcome", "expected", "doubts"),
    [("upper", "abcd", ""), ("lower", "acbd", ""), ("close", "abcd", "bc")],
)
def test_a_duel_settles_the_cut_or_sends_it_to_editors(screened, outcome, expected, doubts):
    contest = screened(9, 7.1, 7, 3)
    [(upper, lower)] = duels_wanted(contest)

    Duel.objects.create(contest=contest, upper_id=upper.pk, lower_id=lower.pk, outcome=outcome)

    assert (order(contest), doubted(contest)) == (expected, doubts)


def test_a_clear_cut_needs_no_duel_and_a_tie_across_it_needs_editors(screened):
    assert duels_wanted(screened(9, 8, 7)) == []
    assert doubted(screened(9, 7, 7, 7, 7, 2)) == "bcde"


def test_editors_reorder_by_their_mean_only_what_they_scored(screened, editor, stranger):
    contest = screened(9, 8, 7, 6)

    score(contest, editor, b=6, d=9)
    score(contest, stranger, b=6)

    assert order(contest) == "adcb"


def test_a_doubt_stays_until_enough_editors_have_scored(screened, editor, stranger, owner):
    contest = screened(9, 7, 7)
    services.contest_configure(contest=contest, by=owner, editors_per_entry=2)

    score(contest, editor, b=5, c=4)
    score(contest, editor, b=6)
    assert doubted(contest) == "bc"
    score(contest, stranger, b=5)
    assert doubted(contest) == "c"


def test_the_house_score_ranks_only_when_every_entry_has_one(screened, monkeypatch, owner):
    contest = screened(9, 8, 7)
    a, b, c = contest.entries.order_by("file").values_list("review", flat=True)
    learned = {a: 1, b: 5}
    for module in (ranking, services):
        monkeypatch.setattr(module, "house_scores", lambda batch: learned)
    assert order(contest) == "abc"

    learned[c] = 9
    assert order(contest) == "cba"

    services.contest_finalize(contest=contest, by=owner)
    learned.clear()
    assert order(contest) == "cba"


def test_it_is_finalized_with_an_editor_absent_and_then_takes_no_score(screened, editor, owner):
    contest = screened(9, 7, 7)
    contest.editors.create(user=editor)

    services.contest_finalize(contest=contest, by=owner)

    with pytest.raises(Refused, match="final"):
        score(contest, editor, c=10)


def test_an_editor_is_never_given_their_own_entry(screened, editor, owner):
    contest = screened(9, 8, 7)
    score(contest, editor, a=10)
    Entry.objects.filter(file="b").update(entrant="Ed <Editor@example.org>")

    scoring.editor_add(contest=contest, email=editor.email, entered_as="entrant A", by=owner)

    seat = contest.editors.get(user=editor)
    assert [card.id for card in scoring.cards(seat, everything=True)] == [
        contest.entries.get(file="c").pk
    ]
    assert standings(contest)[0].editors_count == 0
    with pytest.raises(Refused, match="own entry"):
        score(contest, editor, b=10)


def test_a_skipped_entry_returns_last(screened, editor):
    contest = screened(9, 8)
    seat = contest.editors.create(user=editor)
    first, second = scoring.cards(seat)

    scoring.entry_score(editor=seat, entry=Entry.objects.get(pk=first.id), value=None)

    assert [(card.id, card.score) for card in scoring.cards(seat)] == [
        (second.id, None),
        (first.id, None),
    ]
