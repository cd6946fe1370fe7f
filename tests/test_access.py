"""Every route, by every method, as everyone. The rules are in tests/<area>/access_rules.py."""

import importlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse

from tests.access import ANYONE, EVERY_METHOD, OWNER, Rule
from tests.evaluations.conftest import model, photo, queued, run, seat, start
from venus_site import asgi
from venus_site.accounts.services import owner_account, token_create

__all__ = ["model", "photo", "queued", "run", "seat", "start"]

AREAS = {
    file.parent.name: importlib.import_module(f"tests.{file.parent.name}.access_rules")
    for file in sorted(Path(__file__).parent.glob("*/access_rules.py"))
}
PRIVATE = {"note": "for my eyes alone", "email": "owner@example.org", "file": "photo-0"}


def routes_in(patterns, prefix="", namespace=""):
    """Each route's name, or its pattern if it has none, and its view."""
    for each in patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes_in(each.url_patterns, pattern, inner)
        else:
            yield (namespace + each.name if each.name else pattern), each


def all_routes():
    router = asgi.sockets
    while not hasattr(router, "routes"):
        router = router.inner
    sockets = [(f"socket {name}", route) for name, route in routes_in(router.routes)]
    return [*routes_in(get_resolver().url_patterns), *sockets]


def test_every_route_has_a_rule_and_every_rule_a_route():
    ruled = [name for area in AREAS.values() for name in area.RULES]
    names = {name for name, _route in all_routes()}

    assert sorted(names - set(ruled)) == [], "Add a rule to tests/<area>/access_rules.py."
    assert sorted(set(ruled) - names) == []
    assert len(ruled) == len(set(ruled))


@pytest.fixture
def files(settings, tmp_path):
    settings.PHOTO_FOLDER = tmp_path / "files"


@pytest.fixture
def world(files, owner, stranger, editor, photo, start, run):
    """The owner has a finished review, with a private note."""
    review = run(start(note=PRIVATE["note"]))
    args = {"review_id": review.pk, "photo_id": photo.pk, "number": 1, "rendition": "display"}
    users = {"owner": owner, "stranger": stranger, "editor": editor, "admin": owner_account()}
    return SimpleNamespace(
        **users, users=users, photo=photo, review=review, start=start, run=run, args=args
    )


class Walk:
    """Makes requests, each of which finds the world as it was at the start."""

    def __init__(self, world):
        self.world = world
        self.headers = {"visitor": {}}
        for name, user in world.users.items():
            client = Client()
            client.force_login(user)
            self.headers[name] = {
                "cookie": client.cookies.output(attrs=[], header="", sep=";").strip(),
                "authorization": f"Bearer {token_create(user=user)}",
            }
        self.client = Client(raise_request_exception=False)
        self.database = sqlite3.connect(connection.settings_dict["NAME"])
        self.database.execute("PRAGMA synchronous=OFF")
        self.saved = sqlite3.connect(":memory:")
        self.database.backup(self.saved)
        self.saved_files = shutil.copytree(settings.PHOTO_FOLDER, f"{settings.PHOTO_FOLDER}-saved")
        self.commits = self._commits()

    def close(self):
        self.database.close()
        self.saved.close()

    def breaches(self, name, rule):
        path = self._path(name, rule)
        methods = rule.methods.split()
        for who in sorted(ANYONE):
            heads = ["HEAD"] if "GET" in methods and who not in rule.who else []
            for method in methods + heads:
                outcome, answer, wrote = self._request(who, method, path, rule)
                asked = f"{name}: {method} {path} as {who}"
                right = ["served" if who in rule.who else "turned away"]
                # Some of Django's views look at the user first, and some at the method.
                if method == "HEAD" or (rule.methods == EVERY_METHOD and method != "GET"):
                    right.append("not taken")
                if outcome not in right:
                    yield f"{asked} was {outcome}"
                elif wrote and who not in rule.who:
                    yield f"{asked} was turned away, yet changed the database"
                for kind, secret in PRIVATE.items():
                    may_read = who in OWNER or (who in rule.who and kind in rule.shows)
                    if secret.encode() in answer and not may_read:
                        yield f"{asked} shows the owner's {kind}"
        for method in [] if methods == ["SOCKET"] else EVERY_METHOD.split():
            if method not in methods:
                outcome, *_ = self._request(min(rule.who or OWNER), method, path, rule)
                if outcome not in ("not taken", "turned away"):
                    yield f"{name}: {method} {path} is not in the rule, but was {outcome}"

    def _path(self, name, rule):
        args = self.world.args | self._given(rule.args)
        routes = [route for key, route in all_routes() if key == name]
        if rule.path:
            path = rule.path.format_map(args)
            # Or the rule would be about some other route.
            assert rule.methods == "SOCKET" or resolve(path).func in [r.callback for r in routes]
            return path
        resolver = get_resolver()
        *namespaces, bare = name.split(":")
        for namespace in namespaces:
            resolver = resolver.namespace_dict[namespace][1]
        [(_template, parameters)] = resolver.reverse_dict[bare][0]
        return reverse(name, kwargs={parameter: args[parameter] for parameter in parameters})

    def _given(self, values):
        return {key: each(self.world) if callable(each) else each for key, each in values.items()}

    def _request(self, who, method, path, rule):
        if method == "SOCKET":
            accepted = async_to_sync(accepts)(path, self.headers[who])
            outcome, answer = "served" if accepted else "turned away", b""
        else:
            self.client.cookies.clear()
            send, data = getattr(self.client, method.lower()), self._given(rule.data)
            response = send(path, *[data] if data else [], headers=self.headers[who])
            outcome = outcome_of(response)
            answer = response.serialize_headers() + getattr(response, "content", b"")
        return outcome, answer, self._restore()

    def _restore(self):
        """Whether there was anything to put back."""
        cache.clear()  # Rate limits.
        if self._commits() == self.commits:
            return False
        self.saved.backup(self.database)
        shutil.copytree(self.saved_files, settings.PHOTO_FOLDER, dirs_exist_ok=True)
        self.commits = self._commits()
        return True

    def _commits(self):
        return self.database.execute("PRAGMA data_version").fetchall()


def outcome_of(response):
    status, onward = response.status_code, response.get("Location", "")
    to_sign_in = "/login/?next=" in onward
    if status in (401, 403, 404, 410) or to_sign_in:
        return "turned away"
    # An empty form is refused only after its sender was let in.
    if status <= 400:
        return "served"
    return "not taken" if status == 405 else f"answered with {status}: {response.exc_info}"


async def accepts(path, headers):
    headers = {"host": "localhost", "origin": "http://localhost"} | headers
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    socket = WebsocketCommunicator(asgi.application, path, headers=encoded)
    accepted, _ = await socket.connect(timeout=10)
    await socket.disconnect(timeout=10)
    return accepted


@pytest.mark.parametrize("area", AREAS)
def test_routes_keep_their_rules(world, area):
    if arrange := getattr(AREAS[area], "arrange", None):
        arrange(world)

    with closing(Walk(world)) as walk:
        breaches = [
            breach
            for name, rules in AREAS[area].RULES.items()
            for rule in (rules if isinstance(rules, list) else [rules])
            for breach in walk.breaches(name, rule)
        ]

    assert not breaches, "\n".join(breaches)


def test_the_walk_notices_breaches(world):
    wrong_rules = [
        ("history", Rule(OWNER), "as stranger was served"),
        ("review", Rule(ANYONE), "as visitor was turned away"),
        ("review-delete", Rule(OWNER), "is not in the rule"),
        ("admin:accounts_user_changelist", Rule(ANYONE), "as admin shows the owner's email"),
    ]

    with closing(Walk(world)) as walk:
        for name, rule, breach in wrong_rules:
            assert breach in "\n".join(walk.breaches(name, rule))
