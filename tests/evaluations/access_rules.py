from tests.access import NOBODY, OWNER, SIGNED_IN, Rule
from venus.edit import Edit
from venus.statements import Fix


def arrange(world):
    fix = Fix(text="Brighter", edit=Edit(exposure=0.5), before=5, after=6)
    world.review.fixes = [fix.stored()]
    world.review.save(update_fields=["fixes"])


THE_PHOTO = {"photos": lambda world: world.photo.pk}
RULES = {
    "home": Rule(SIGNED_IN, "GET POST", data=THE_PHOTO),
    "history": Rule(SIGNED_IN),
    "review": Rule(OWNER),
    "review-version": Rule(OWNER),
    "review-fix": Rule(OWNER),
    "review-appeal": Rule(OWNER, "POST"),
    "review-cancel": Rule(OWNER, "POST"),
    "review-retry": Rule(OWNER, "POST"),
    "review-repeat": Rule(OWNER, "POST"),
    "review-delete": Rule(OWNER, "GET POST"),
    "socket reviews/<uuid:review_id>/live/": Rule(
        OWNER, "SOCKET", path="/reviews/{review_id}/live/"
    ),
    "socket ": Rule(NOBODY, "SOCKET", path="/anything/else/"),
}
