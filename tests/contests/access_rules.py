from contests.models import Phase, Status
from contests.services import contest_create
from tests.access import ANYONE, NOBODY, OWNER, SIGNED_IN, Rule


def arrange(world):
    """The owner organizes two contests, one of them released. Only `editor` is asked to score."""

    def entry_in(phase):
        contest = contest_create(by=world.owner, name="Open call")
        contest.phase, contest.frozen = phase, True
        contest.save()
        contest.editors.create(user=world.editor)
        return contest.entries.create(
            position=0,
            file=world.photo.name,
            entrant="A. Entrant",
            photo=world.photo,
            review=world.review,
            status=Status.JUDGED,
            total=world.review.version.total,
            confidence=world.review.version.confidence,
        )

    world.embargoed, released = entry_in(Phase.SCREENED), entry_in(Phase.RELEASED)
    contest = world.embargoed.contest
    world.args |= {
        "contest_id": contest.pk,
        "entry_id": world.embargoed.pk,
        "editor_id": contest.editors.get(user=world.editor).pk,
        "name": "finalize",
        "token": released.token,
    }


SEATED = OWNER | {"editor"}
BY_LINK = [Rule(ANYONE), Rule(NOBODY, args={"token": lambda world: world.embargoed.token})]
RULES = {
    "contest-list": Rule(SIGNED_IN, "GET POST"),
    "contest": Rule(OWNER),
    "contest-brief": Rule(OWNER, "GET POST"),
    "contest-start": Rule(OWNER, "POST"),
    "contest-move": Rule(OWNER, "POST"),
    "contest-delete": Rule(OWNER, "GET POST"),
    "contest-entries": Rule(OWNER),
    "contest-add": Rule(OWNER, "POST"),
    "contest-register": Rule(OWNER, "POST"),
    "contest-rule": Rule(OWNER, "POST"),
    "contest-editors": Rule(OWNER, "GET POST"),
    "contest-quorum": Rule(OWNER, "POST"),
    "contest-unseat": Rule(OWNER, "POST"),
    "contest-results": Rule(OWNER),
    "contest-ranked": Rule(OWNER),
    "contest-links": Rule(OWNER),
    "contest-record": Rule(OWNER),
    "contest-stars": Rule(OWNER),
    "contest-grid": Rule(SEATED),
    "contest-next": Rule(SEATED),
    "contest-score": Rule(SEATED, "GET POST"),
    "contest-image": Rule(SEATED),
    "contest-feedback": BY_LINK,
    "contest-feedback-image": BY_LINK,
}
