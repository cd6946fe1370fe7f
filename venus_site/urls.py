from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.templatetags.static import static
from django.urls import include, path
from django.utils.translation import gettext_lazy
from django.views.generic import RedirectView

from venus_site.accounts.language import choose_language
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
    path("language/", choose_language, name="set_language"),
    path("favicon.ico", RedirectView.as_view(url=static("favicon.svg"))),
]
