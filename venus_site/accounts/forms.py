from typing import Any

from django import forms
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.password_validation import validate_password
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from venus_site.accounts.models import User


def _password_field(label: Any, autocomplete: str) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget)


class ConfirmedForm(forms.Form):
    """Asks for the password, unless there is none or a link has just shown who this is."""

    current_password = _password_field(_("Current password"), "current-password")

    def __init__(self, data: Any = None, *, user: User, by_link: bool, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.user = user
        if by_link or not user.has_usable_password():
            del self.fields["current_password"]

    def clean_current_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["current_password"]):
            raise forms.ValidationError(_("That is not your password."))


class CredentialsForm(ConfirmedForm):
    email = forms.EmailField(
        label=_("Email"),
        max_length=254,
        widget=forms.EmailInput(attrs={"autocomplete": "username"}),
    )
    password = _password_field(_("New password"), "new-password")

    field_order = ["email", "current_password", "password"]

    def __init__(self, data: Any = None, *, user: User, by_link: bool) -> None:
        super().__init__(data, user=user, by_link=by_link, initial={"email": user.email})
        if user.has_usable_password():
            self.fields["password"].required = False
            self.fields["password"].help_text = _("Leave it empty to keep your password.")

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exclude(pk=self.user.pk).exists():
            raise forms.ValidationError(_("Another account has this address."))
        return email

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if password:
            validate_password(password, self.user)
        return password


class DeleteAccountForm(ConfirmedForm):
    sure = forms.BooleanField(label=_("Delete my photos and reviews for good"))


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label=_("Their email"), max_length=254, widget=forms.EmailInput({"autocomplete": "off"})
    )
    editor = forms.BooleanField(
        label=_("Make them an editor"),
        help_text=_("Editors see and decide the reviews in the queue."),
        required=False,
    )

    def clean_email(self) -> str:
        """A new link to an account that is in use would open that person's photos to you."""
        email: str = self.cleaned_data["email"].lower()
        unused = Q(last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX)
        if User.objects.filter(~unused, email=email).exists():
            raise forms.ValidationError(
                _("They have an account already. To make them an editor, open “Manage people”.")
            )
        return email
