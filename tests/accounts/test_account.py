import re

import pytest
from django.contrib.auth import get_user
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from evaluations.models import Review, VerdictVersion
from uploads.models import Photo
from venus_site.accounts import services
from venus_site.accounts.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "silver gelatin print"


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture
def ana(client):
    user = User.objects.create_user("ana@example.org", PASSWORD)
    client.force_login(user)
    return user


@pytest.fixture
def configure(settings):
    def update(**values):
        settings.VENUS = settings.VENUS.model_copy(update=values)

    return update


def signs_in(email, password):
    client = Client()
    client.post(reverse("account_login"), {"login": email, "password": password})
    return get_user(client).is_authenticated


def test_the_owner_sets_an_email_and_password_after_a_link(client):
    owner = services.owner_account()
    older_link = services.link_create(user=owner)
    client.get(services.link_create(user=owner))

    client.post(reverse("account"), {"email": "Me@Example.org", "password": PASSWORD})

    assert get_user(client) == owner
    assert signs_in("ME@example.org", PASSWORD)
    assert Client().get(older_link).status_code == 410


def test_a_change_needs_the_password_or_a_fresh_link(client, ana):
    change = {"email": ana.email, "password": "another long one"}

    assert (
        "not your password"
        in client.post(reverse("account"), change | {"current_password": "a guess"}).text
    )
    assert "required" in client.post(reverse("account"), change).text
    assert signs_in(ana.email, PASSWORD)
    client.get(services.link_create(user=ana))
    client.post(reverse("account"), change)
    assert signs_in(ana.email, "another long one")


def test_a_new_email_keeps_the_password_and_frees_the_old_address(client, ana):
    client.post(reverse("account"), {"email": "new@example.org", "current_password": PASSWORD})

    assert signs_in("new@example.org", PASSWORD)
    assert not signs_in("ana@example.org", PASSWORD)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"email": "STRANGER@example.org"}, "Another account has this address"),
        ({"password": "password"}, "too common"),
        ({"email": ""}, "required"),
    ],
)
def test_bad_credentials_are_marked_and_change_nothing(client, ana, stranger, typed, said):
    values = {"email": ana.email, "current_password": PASSWORD} | typed

    assert said in client.post(reverse("account"), values).text
    assert signs_in("ana@example.org", PASSWORD)


def test_guessing_a_password_is_cut_short(ana):
    for _ in range(5):
        signs_in(ana.email, "a guess")

    assert not signs_in(ana.email, PASSWORD)


def test_the_admin_has_no_sign_in_form_of_its_own(client):
    assert client.get(reverse("admin:login")).url.startswith(reverse("account_login"))


@pytest.mark.parametrize("is_open", [False, True])
def test_signing_up_is_closed_unless_opened(client, configure, is_open):
    configure(open_signup=is_open)

    offered = reverse("account_signup") in client.get(reverse("account_login")).text
    client.post(reverse("account_signup"), {"email": "bo@example.org", "password1": PASSWORD})

    assert offered == signs_in("bo@example.org", PASSWORD) == is_open
    assert not User.objects.filter(is_staff=True).exists()


def test_without_mail_a_forgotten_password_points_to_a_link(client):
    assert "venus login" in client.get(reverse("account_reset_password")).text


def test_with_mail_a_forgotten_password_is_reset_by_mail(ana, configure, mailoutbox):
    configure(mail_url="smtp://127.0.0.1")
    client = Client()

    client.post(reverse("account_reset_password"), {"email": ana.email}, follow=True)
    form_url = client.get(re.search(r"http://\S+", mailoutbox[0].body)[0]).url
    client.post(form_url, {"password1": "a new one now", "password2": "a new one now"}, follow=True)

    assert signs_in(ana.email, "a new one now")


def test_with_mail_an_open_site_confirms_addresses(client, configure, settings, mailoutbox):
    configure(open_signup=True)
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    values = {"email": "bo@example.org", "password1": PASSWORD}

    client.post(reverse("account_signup"), values, follow=True)
    assert not signs_in("bo@example.org", PASSWORD)
    link = re.search(r"http://\S+", mailoutbox[0].body)[0]
    assert client.get(link).status_code == 200
    client.post(link)

    assert signs_in("bo@example.org", PASSWORD)


def test_the_page_shows_the_storage_used(client, ana, stranger, make_photo):
    photo = make_photo(ana)
    make_photo(stranger)

    page = client.get(reverse("account")).text

    assert f"1 photo takes {photo.size / 1000:.3g} KB." in page
    assert "You may store 20 GB." in page


def test_deleting_an_account_takes_its_files_and_no_others(
    client, ana, stranger, make_photo, settings
):
    gone, kept = make_photo(ana), make_photo(stranger)

    client.post(reverse("account-delete"), {"sure": "on", "current_password": "a guess"})
    assert Photo.objects.count() == 2
    client.post(reverse("account-delete"), {"sure": "on", "current_password": PASSWORD})

    assert list(User.objects.all()) == [stranger]
    assert not (settings.PHOTO_FOLDER / gone.prefix).exists()
    assert (settings.PHOTO_FOLDER / kept.prefix / "original").exists()


def test_an_editors_decisions_outlast_their_account_without_their_name(owner, editor):
    review = Review.objects.create(owner=owner)
    VerdictVersion.objects.create(
        review=review, number=1, author=editor, data={}, seconds=1, confidence=1, degraded=False
    )

    services.account_delete(user=editor)

    author = VerdictVersion.objects.get().author
    assert (author.email.endswith("@deleted.invalid"), author.is_active) == (True, False)
    assert not User.objects.filter(email="editor@example.org").exists()


def test_the_owner_manages_people_in_the_admin(client, stranger, make_photo, settings):
    owner, photo = services.owner_account(), make_photo(stranger)
    client.force_login(owner)
    people = reverse("admin:accounts_user_changelist")

    client.post(people, {"action": "appoint_editors", "_selected_action": stranger.pk})
    assert stranger.is_editor
    for user in (stranger, owner):
        assert client.get(reverse("admin:accounts_user_change", args=[user.pk])).status_code == 200
        client.post(reverse("admin:accounts_user_delete", args=[user.pk]), {"post": "yes"})

    assert list(User.objects.all()) == [owner]
    assert not (settings.PHOTO_FOLDER / photo.prefix).exists()


def test_one_checkbox_appoints_and_dismisses_an_editor(client, stranger):
    client.force_login(services.owner_account())
    page = reverse("admin:accounts_user_change", args=[stranger.pk])

    for ticked, expected in [({"editor": "on"}, True), ({"editor": "on"}, True), ({}, False)]:
        assert client.post(page, {"is_active": "on", **ticked}).status_code == 302
        stranger.refresh_from_db()
        assert (stranger.is_editor, stranger.is_staff) == (expected, expected)


def test_an_editor_cannot_manage_people(client, editor):
    client.force_login(editor)

    assert client.get(reverse("admin:index")).status_code == 200
    assert client.get(reverse("admin:accounts_user_changelist")).status_code == 403
