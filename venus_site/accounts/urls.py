from allauth.account.urls import urlpatterns as allauth_patterns
from django.urls import path

from venus_site.accounts import views

# The account page stands in for allauth's pages on email and passwords, which need a mail server.
_FROM_ALLAUTH = {
    "account_logout",
    "account_inactive",
    "account_signup",
    "account_email_verification_sent",
    "account_confirm_email",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    path("", views.account, name="account"),
    path("login/", views.sign_in, name="account_login"),
    path("export/", views.export, name="account-export"),
    path("delete/", views.delete_account, name="account-delete"),
    path("link/<str:secret>/", views.sign_in_by_link, name="sign-in-link"),
    path("tokens/", views.create_token, name="token-create"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="token-revoke"),
    path("password/reset/", views.reset_password, name="account_reset_password"),
    *(pattern for pattern in allauth_patterns if pattern.name in _FROM_ALLAUTH),
]
