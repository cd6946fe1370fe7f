from typing import Any

import django.contrib.auth.admin  # noqa: F401  (It registers Group, which is undone below.)
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from venus_site.accounts.models import User
from venus_site.accounts.services import account_delete, editor_appoint, editor_dismiss

# The one group is "Editors", and no permission is given by name.
admin.site.unregister([EmailAddress, Group])


class UserForm(forms.ModelForm[User]):
    editor = forms.BooleanField(
        label=_("Editor"),
        required=False,
        help_text=_("Editors see and decide the reviews in the queue."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["editor"] = self.instance.is_editor


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    form = UserForm
    list_display = ["__str__", "is_active", "edits", "date_joined", "last_login"]
    list_filter = ["is_active"]
    search_fields = ["email"]
    ordering = ["email"]
    readonly_fields = ["email", "date_joined", "last_login"]
    actions = ["appoint_editors"]

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        editor = "editor" if self.has_change_permission(request, obj) else "edits"
        return ["email", "is_active", editor, "date_joined", "last_login"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("users").capitalize()})

    @admin.display(description=_("Editor"), boolean=True)
    def edits(self, user: User) -> bool:
        return user.is_editor

    @admin.action(description=_("Make the selected users editors"), permissions=["change"])
    def appoint_editors(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            editor_appoint(user=user)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "editor" in form.changed_data:
            (editor_appoint if form.cleaned_data["editor"] else editor_dismiss)(user=obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # Accounts come from invitations.

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # The owner cannot be locked out.
        return not (obj and obj.is_owner) and super().has_change_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Names only the accounts: their photos and reviews are not the admin's to see."""
        owners = [str(user) for user in objs if user.is_owner]
        return (
            [str(user) for user in objs],
            {self.opts.verbose_name_plural: len(objs)},
            set(),
            owners,
        )

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        account_delete(user=obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            account_delete(user=user)
