import re
import time
from typing import cast

from allauth.account import views as allauth_views
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from evaluations.display.labels import reader_language
from evaluations.library.downloads import zip_response
from evaluations.web import is_local, site_origin, user_of
from uploads.selectors import storage_used
from uploads.services.quota import quota_of
from venus.errors import Refused
from venus_site.accounts import services
from venus_site.accounts.access import admin_page, superuser_required
from venus_site.accounts.export import account_zip
from venus_site.accounts.forms import CredentialsForm, DeleteAccountForm, InvitationForm

LINK_VOUCHES_SECONDS = 3600
"""For this long after a link was opened, a forgotten password can be replaced."""
_PREVIEWER = re.compile("bot|externalhit|preview|whatsapp", re.IGNORECASE)
"""As Slack, Discord, Telegram, iMessage, Teams, Signal and WhatsApp name themselves."""


def _by_link(request: HttpRequest) -> bool:
    return bool(time.time() - request.session.get("link_opened_at", 0) < LINK_VOUCHES_SECONDS)


@require_GET
@never_cache
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    # A browser that loads the link ahead of a click must not use it up.
    if "prefetch" in request.headers.get("Sec-Purpose", ""):
        return HttpResponse(status=503)
    # Chat and mail programs open a link to preview it, but press no button.
    previewed = _PREVIEWER.search(request.headers.get("User-Agent", ""))
    if "invited" in request.GET or (previewed and "accept" not in request.GET):
        return render(request, "accounts/invitation.html")
    user = services.link_redeem(secret=secret)
    if user is None:
        return render(request, "accounts/link_spent.html", status=410)
    auth.login(request, user, backend=settings.AUTHENTICATION_BACKENDS[0])
    request.session["link_opened_at"] = time.time()
    if not user.has_usable_password():
        messages.info(request, _("To sign in again without a link, set a password under Account."))
    return redirect("home")


def _account_page(
    request: HttpRequest, form: CredentialsForm | None = None, new_token: str = ""
) -> HttpResponse:
    user = user_of(request)
    context = {
        "form": form or CredentialsForm(user=user, by_link=_by_link(request)),
        "used": storage_used(user),
        "quota": quota_of(user),
        "photo_count": user.photos.count(),
        "tokens": user.tokens.order_by("created_at"),
        "new_token": new_token,
    }
    return render(request, "accounts/account.html", context)


@sensitive_post_parameters()
@login_required
@never_cache
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def account(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _account_page(request)
    user = user_of(request)
    form = CredentialsForm(request.POST, user=user, by_link=_by_link(request))
    if not form.is_valid():
        return _account_page(request, form)
    services.credentials_set(
        user=user, email=form.cleaned_data["email"], password=form.cleaned_data["password"]
    )
    auth.update_session_auth_hash(request, user)
    request.session.pop("link_opened_at", None)
    messages.success(request, _("Saved."))
    return redirect("account")


@sensitive_post_parameters()
@login_required
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = DeleteAccountForm(request.POST or None, user=user, by_link=_by_link(request))
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    services.account_delete(user=user)
    auth.logout(request)
    messages.success(request, _("Your account, photos and reviews are deleted."))
    return redirect("account_login")


@require_POST
@login_required
@never_cache
def create_token(request: HttpRequest) -> HttpResponse:
    return _account_page(request, new_token=services.token_create(user=user_of(request)))


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=token_id).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.VENUS.mail_url:
        return render(request, "accounts/ask_for_link.html")
    return cast(HttpResponse, allauth_views.password_reset(request))


def sign_in(request: HttpRequest) -> HttpResponse:
    view = allauth_views.LoginView.as_view(
        extra_context={"open_signup": settings.VENUS.open_signup}
    )
    return cast(HttpResponse, view(request))


@require_POST
@login_required
def export(request: HttpRequest) -> StreamingHttpResponse:
    chunks = account_zip(user_of(request), origin=site_origin(request), language=reader_language())
    return zip_response(chunks, f"venus-{timezone.now():%F}.zip")


@require_http_methods(["GET", "HEAD", "POST"])
@superuser_required
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            link = f"{site_origin(request)}{services.account_invite(**form.cleaned_data)}?invited"
        except Refused as refusal:
            form.add_error("email", refusal.message)
        else:
            context = {
                "form": InvitationForm(),
                "link": link,
                "invited": form.cleaned_data["email"],
                "local": is_local(link),
            }
    return admin_page(request, "accounts/invite.html", context)
