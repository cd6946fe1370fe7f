"""The words in which tests/<area>/access_rules.py says who may use each route.

Such a file has `RULES`, a dict from a route's name (or its pattern, if it has none) to a `Rule`
or a list of them. It may have `arrange(world)`, which adds objects to tests/test_access.py's
world and puts their ids in `world.args`, under the names of the routes' parameters.
"""

from dataclasses import dataclass, field

NOBODY = frozenset()
OWNER = frozenset({"owner"})
"""Of the photo, review, token or contest."""
ADMIN = frozenset({"admin"})
"""Runs the site: a superuser, and an editor too."""
EDITORS = ADMIN | {"editor"}
SIGNED_IN = OWNER | EDITORS | {"stranger"}
ANYONE = SIGNED_IN | {"visitor"}

EVERY_METHOD = "GET POST PUT PATCH DELETE"


@dataclass(frozen=True)
class Rule:
    who: frozenset[str]
    """They are served. Everyone else is turned away, and changes nothing."""
    methods: str = "GET"
    """Those that the route takes. SOCKET for a socket."""
    args: dict = field(default_factory=dict)
    """In place of `world.args`. A value may be a function of the world."""
    data: dict = field(default_factory=dict)
    """The query or form. A value may be a function of the world."""
    path: str = ""
    """For a route with no name. It is formatted with the arguments."""
    shows: tuple[str, ...] = ()
    """Which of the owner's "note", "email" and "file" the others who are served may read."""


def admin_rules(model, who, object_id, *, add=None, shows=()):
    """For the six routes of a model in the admin. `model` is "app/name"."""
    name, one = "admin:" + model.replace("/", "_"), {"args": {"object_id": object_id}}
    return {
        f"{name}_changelist": Rule(who, EVERY_METHOD, shows=shows),
        f"{name}_add": Rule(who if add is None else add, EVERY_METHOD),
        f"{name}_history": Rule(who, EVERY_METHOD, **one, shows=shows),
        f"{name}_change": Rule(who, EVERY_METHOD, **one, shows=shows),
        f"{name}_delete": Rule(who, EVERY_METHOD, **one, shows=shows),
        # It only redirects to the change page.
        f"admin/{model}/<path:object_id>/": Rule(
            EDITORS, EVERY_METHOD, **one, path=f"/admin/{model}/{{object_id}}/"
        ),
    }
