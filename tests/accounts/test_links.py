from datetime import timedelta

import pytest
from django.contrib.auth import authenticate, get_user
from django.test import Client
from django.urls import reverse

from venus.errors import Refused
from venus_site.accounts import services
from venus_site.accounts.models import ApiToken, SignInLink, User

pytestmark = pytest.mark.django_db


def test_a_link_signs_in_once_and_lands_on_the_upload_page(client, owner):
    link, second = services.link_create(user=owner), Client()

    assert client.get(link).url == "/"
    assert get_user(client) == owner
    assert "no longer works" in second.get(link).text
    assert get_user(second).is_anonymous


def test_an_expired_link_signs_in_nobody(client, owner):
    assert client.get(services.link_create(user=owner, life=timedelta(0))).status_code == 410
    assert get_user(client).is_anonymous


def test_looking_ahead_does_not_use_a_link_up(client, owner):
    link = services.link_create(user=owner)

    client.head(link)
    client.get(link, headers={"Sec-Purpose": "prefetch;prerender"})

    assert client.get(link).status_code == 302


@pytest.mark.parametrize(
    "program", ["Slackbot-LinkExpanding 1.0", "facebookexternalhit/1.1", "WhatsApp/2"]
)
def test_a_chat_programs_preview_does_not_use_a_printed_link_up(program):
    link, client = services.account_invite(email="ana@example.org"), Client(HTTP_USER_AGENT=program)

    assert "You are invited" in client.get(link).text
    assert get_user(client).is_anonymous
    assert client.get(f"{link}?accept=").url == "/"


def test_the_database_holds_no_secret(owner):
    link, token = services.link_create(user=owner), services.token_create(user=owner)

    rows = str([*SignInLink.objects.values(), *ApiToken.objects.values()])

    assert link.split("/")[-2] not in rows
    assert token not in rows


def test_a_token_authenticates_until_its_holder_revokes_it(client, owner, stranger):
    client.force_login(owner)
    token = client.post(reverse("token-create")).context["new_token"]
    revoke, other = reverse("token-revoke", args=[owner.tokens.get().pk]), Client()
    other.force_login(stranger)

    assert token not in client.get(reverse("account")).text
    assert other.post(revoke).status_code == 404
    assert authenticate(None, token=token) == owner
    assert authenticate(None, token=token[:-1]) is None
    client.post(revoke)
    assert authenticate(None, token=token) is None


def test_an_account_that_is_switched_off_has_no_way_in(client, owner):
    link, token = services.link_create(user=owner), services.token_create(user=owner)

    User.objects.update(is_active=False)

    assert client.get(link).status_code == 410
    assert authenticate(None, token=token) is None


def test_there_is_one_owner_who_is_also_an_editor():
    owner = services.owner_account()

    assert services.owner_account() == owner
    assert owner.is_editor
    assert not owner.has_usable_password()


@pytest.mark.parametrize("editor", [False, True])
def test_an_invitation_makes_an_account(client, editor):
    client.get(services.account_invite(email=" Ana@Example.org ", editor=editor))

    user = get_user(client)
    assert user == services.account_named("ANA@example.org")
    assert (user.is_editor, user.is_staff, user.is_superuser) == (editor, editor, False)


def test_an_invitation_does_not_promote_whoever_took_the_address_first():
    squatter = User.objects.create_user("ana@example.org", "a password")

    with pytest.raises(Refused, match="has an account already"):
        services.account_invite(email="ana@example.org", editor=True)

    assert not squatter.is_editor


@pytest.mark.parametrize("email", ["", "ana", "ana@example.org, bo@example.org"])
def test_an_invitation_needs_an_address(email):
    services.owner_account()

    with pytest.raises(Refused, match="not an email address"):
        services.account_invite(email=email)
