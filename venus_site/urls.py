from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.templatetags.static import static
from django.urls import include, path
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from django.views.i18n import set_language

from venus_site.accounts.views import invite
from venus_site.judge_page import judge

# One sign-in form, so that the admin's is no way around its rate limit.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = gettext_lazy("Venus")
admin.site.enable_nav_sidebar = False

urlpatterns = [
    path("", include("evaluations.urls")),
    path("", include("evaluations.library.urls")),
    path("", include("evaluations.sharing.urls")),
    path("", include("uploads.urls")),
    path("contests/", include("contests.urls")),
    path("accounts/", include("venus_site.accounts.urls")),
    path("", include("evaluations.editors.urls")),  # Before the admin, whose last route takes all.
    path("admin/judge/", judge, name="judge"),
    path("admin/invite/", invite, name="invite"),
    path("admin/", admin.site.urls),
    path("api/", include("evaluations.api.urls")),
    # A shared page has no token to send, and a forged request could change only the language.
    path("language/", csrf_exempt(set_language), name="set_language"),
    path("favicon.ico", RedirectView.as_view(url=static("favicon.svg"))),
]
