from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from venus_site.accounts.models import User
from venus_site.accounts.services import account_delete, editor_appoint

admin.site.unregister(EmailAddress)


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    list_display = ["__str__", "is_active", "is_staff", "date_joined", "last_login"]
    list_filter = ["groups", "is_active"]
    search_fields = ["email"]
    ordering = ["email"]
    fields = ["email", "is_active", "is_staff", "groups", "date_joined", "last_login"]
    readonly_fields = ["email", "date_joined", "last_login"]
    actions = ["appoint_editors"]

    @admin.action(description=_("Make the selected users editors"), permissions=["change"])
    def appoint_editors(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            editor_appoint(user=user)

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
