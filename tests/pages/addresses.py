"""An address for every route, so that a new page is visited without anyone listing it."""

import re
from itertools import product

from django.urls import URLResolver, get_resolver

NOT_FOR_PEOPLE = ("api/", "admin/autocomplete/", "admin/r/", "admin/(?P<url>", "uploads/put/")
"""With the API go Swagger's pages, which are not ours to mend."""

_FILES = (".jpg", ".csv", ".zip", ".json")
_PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")

_EVERY_CASE = {"review", "shared", "contest-feedback", "queue-item", "contest-results", "contest"}
"""Routes whose page depends on what it shows. The others are visited with the first case."""


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).strip("^$")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        elif not (route.startswith(NOT_FOR_PEOPLE) or route.endswith(_FILES)):
            yield route, each.name or ""


def addresses(seeded):
    """By a name that is the same in every run."""
    found = {}
    for route, name in routes():
        parameters = [a or b for a, b in _PARAMETER.findall(route)]
        cases = [_cases(seeded, route, parameter).items() for parameter in parameters]
        for chosen in list(product(*cases))[: None if name in _EVERY_CASE else 1]:
            values = iter(str(value) for _, value in chosen)
            label = " ".join([name or route, *(case for case, _ in chosen if case)])
            found[label] = "/" + _PARAMETER.sub(lambda _, values=values: next(values), route)
    return found


def _cases(seeded, route, parameter):
    """A route with a new kind of parameter fails here, until the seed has a value for it."""
    if parameter == "object_id":
        return {"": seeded[route.split("/")[2]]}
    if parameter == "token":
        return seeded["shares" if route.startswith("s/") else "feedback"]
    values = {
        "review_id": seeded["reviews"],
        "contest_id": seeded["contests"],
        "item_id": seeded["items"],
        "earlier_id": seeded["reviews"]["retake"],
        "photo_id": seeded["photo"],
        "upload_id": seeded["photo"],
        "entry_id": seeded["entry"],
        "slot": seeded["slot"],
        "app_label": "learning",
        **dict.fromkeys(["number", "editor_id", "token_id", "uidb36"], 1),
        **dict.fromkeys(["secret", "key", "name"], "unknown"),
    }[parameter]
    return values if isinstance(values, dict) else {"": values}
