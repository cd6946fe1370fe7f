from tests.access import NOBODY, OWNER, SIGNED_IN, Rule
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes


def arrange(world):
    photo = photo_from_bytes(owner=world.owner, data=jpeg_bytes(1), name="photo-0-again.jpg")
    world.later = world.run(world.start(photos=[photo]))
    theirs = photo_from_bytes(owner=world.stranger, data=jpeg_bytes(2), name="theirs.jpg")
    world.theirs = world.run(world.start(by=world.stranger, photos=[theirs]))
    world.args["earlier_id"] = world.review.pk


def ticked(action):
    return {"action": action, "cards": lambda world: world.review.card.pk}


RULES = {
    "history-captions": Rule(SIGNED_IN, data={"cards": lambda world: world.review.card.pk}),
    "history-selection": [
        Rule(SIGNED_IN, "POST", data=ticked(action)) for action in ("sheet", "stars", "delete")
    ],
    "progress": Rule(SIGNED_IN),
    "retake": Rule(OWNER, "GET POST"),
    "retake-link": [
        Rule(OWNER, "POST", args={"review_id": lambda world: world.later.pk}),
        Rule(NOBODY, "POST", args={"review_id": lambda world: world.theirs.pk}),
    ],
    "retake-unlink": Rule(OWNER, "POST"),
}
