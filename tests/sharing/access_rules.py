from django.utils import timezone

from tests.access import ANYONE, NOBODY, OWNER, Rule
from tests.sharing.conftest import share_of


def arrange(world):
    world.args["token"] = share_of(world.review).token
    world.expired = share_of(world.run(world.start(depth="quick")), expires_at=timezone.now())


BY_LINK = [
    Rule(ANYONE),
    Rule(NOBODY, args={"token": lambda world: world.expired.token}),
    Rule(NOBODY, args={"token": lambda world: world.review.pk.hex}),
]
RULES = {
    "share-start": Rule(OWNER, "POST"),
    "share-change": Rule(OWNER, "POST"),
    "share-stop": Rule(OWNER, "POST"),
    "shared": BY_LINK,
    "shared-photo": BY_LINK,
    "shared-photo-large": BY_LINK,
    "shared-card": BY_LINK,
    "shared-poster": BY_LINK,
}
