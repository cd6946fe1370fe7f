from django.utils import timezone

from evaluations.editors.models import BlindScore, Reason
from evaluations.editors.routing import queue_add
from tests.access import EDITORS, NOBODY, OWNER, Rule


def arrange(world):
    """The review is in the queue, and both editors have scored it blind."""

    def queued(review):
        return queue_add(review=review, reason=Reason.ASKED, by=world.owner)

    verdict = world.review.version.verdict
    for editor in (world.editor, world.admin):
        BlindScore.objects.create(
            review=world.review, editor=editor, genre=verdict.genre, scores=verdict.dimensions
        )
    world.unscored = queued(world.run(world.start(depth="quick")))
    world.closed = queued(world.run(world.start(depth="quick", note="Another")))
    world.closed.closed_at = timezone.now()
    world.closed.save()
    proposal = next(turn for turn in verdict.transcript if turn.slot.stage == "proposal")
    world.args |= {"item_id": queued(world.review).pk, "slot": proposal.slot.id}


def while_open(methods="GET"):
    closed = {"item_id": lambda world: world.closed.pk}
    return [Rule(EDITORS, methods, shows=("note",)), Rule(NOBODY, methods, args=closed)]


def once_scored(methods="GET"):
    unscored = {"item_id": lambda world: world.unscored.pk}
    return [Rule(EDITORS, methods, shows=("note",)), Rule(NOBODY, methods, args=unscored)]


RULES = {
    "queue": Rule(EDITORS),
    "queue-count": Rule(EDITORS),
    "queue-next": Rule(EDITORS),
    "queue-decided": Rule(EDITORS),
    "queue-dashboard": Rule(EDITORS),
    "queue-item": while_open(),
    "queue-picture": while_open(),
    "queue-claim": while_open("POST"),
    "queue-skip": while_open("POST"),
    "queue-recuse": while_open("POST"),
    "queue-score": while_open("POST"),
    "queue-pause": while_open("POST"),
    "queue-run-on": while_open("POST"),
    "queue-live": once_scored(),
    "queue-trail": once_scored(),
    "queue-decide": once_scored("POST"),
    "queue-send-back": once_scored("POST"),
    "queue-turn": once_scored("GET POST"),
    "review-ask": Rule(OWNER, "POST"),
    "review-withdraw": Rule(OWNER, "POST"),
    "review-trail": Rule(OWNER),
}
