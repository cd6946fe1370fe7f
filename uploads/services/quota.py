from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.utils.translation import gettext as _

from uploads.selectors import storage_used
from uploads.templatetags.uploads import byte_size
from venus.errors import Refused


def lock_account(owner: Any) -> None:
    """Until the transaction ends, other changes to what this owner has wait their turn."""
    if not get_user_model().objects.select_for_update(no_key=True).filter(pk=owner.pk).first():
        raise Refused(_("This account has been deleted."))


def quota_of(owner: Any) -> int | None:
    """None for those who run the site: the disk is theirs, and `venus contest` fills it."""
    return None if owner.is_superuser else int(settings.PHOTO_QUOTA)


def check_room(owner: Any, size: int, *, on_the_way: int = 0) -> None:
    if (quota := quota_of(owner)) is None:
        return
    used = storage_used(owner) + on_the_way
    if used + size > quota:
        raise Refused(
            _(
                "There is no room for %(size)s more: your photos and unfinished uploads take "
                "%(used)s of your %(quota)s. Delete some photos under Account."
            )
            % {
                "size": byte_size(size),
                "used": byte_size(used),
                "quota": byte_size(quota),
            }
        )
