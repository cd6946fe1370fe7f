import pytest
from django.contrib.auth import get_user
from django.test import Client

from tests.evaluations.conftest import seat
from venus_site.accounts.services import owner_account

__all__ = ["seat"]

KEY = "dummy-key-that-stays-hidden"


@pytest.fixture
def admin(db, client):
    client.force_login(owner_account())
    return client


@pytest.mark.parametrize("editor", [{}, {"editor": "on"}])
def test_the_owner_invites_from_the_site(admin, editor):
    link = admin.post("/admin/invite/", {"email": " Ana@Example.org ", **editor}).context["link"]

    guest = Client()
    assert "You are invited" in Client().get(link).text  # As a chat program does, for a preview.
    guest.get(link.removesuffix("?invited"))

    user = get_user(guest)
    assert (user.email, user.is_editor) == ("ana@example.org", bool(editor))
    assert not user.is_superuser


def test_a_lost_invitation_can_be_made_again_but_opens_no_account_in_use(admin):
    for _ in range(2):
        link = admin.post("/admin/invite/", {"email": "ana@example.org"}).context["link"]
    Client().get(link.removesuffix("?invited"))

    page = admin.post("/admin/invite/", {"email": "ANA@example.org", "editor": "on"}).text

    assert "have an account already" in page
    assert "/accounts/link/" not in page


def test_the_judge_page_names_the_built_in_judge(admin):
    assert "Built-in judge" in admin.get("/admin/judge/").text
    assert "needs no connection" in admin.post("/admin/judge/").text


def test_only_the_button_calls_the_model(admin, seat, model_server):
    seat(model_server.provider(api_key=KEY))

    page = admin.get("/admin/judge/").text
    assert "scripted" in page
    assert not model_server.calls
    tested = admin.post("/admin/judge/").text

    assert "It works." in tested
    assert len(model_server.calls) == 1
    assert KEY not in page + tested


@pytest.mark.parametrize(("status", "cause"), [(401, "did not accept"), (400, "&lt;b&gt;")])
def test_a_fault_is_named_once_and_without_the_key(admin, seat, model_server, status, cause):
    seat(model_server.provider(api_key=KEY))
    model_server.respond(status, {"error": {"message": f"<b>No</b> to {KEY}"}}, times=None)

    page = admin.post("/admin/judge/").text

    assert page.count('role="alert"') == 1
    assert cause in page
    assert KEY not in page
