import uuid
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NAME_LENGTH = 255


def embedding_bytes(vector: "NDArray[np.float32] | None") -> bytes | None:
    return None if vector is None else vector.astype("<f4").tobytes()


def embedding_vector(stored: bytes | memoryview | None) -> "NDArray[np.float32] | None":
    import numpy as np  # Commands that only sign someone in can do without.

    return np.frombuffer(stored, "<f4") if stored else None


class Photo(models.Model):
    """A file that the server has verified and prepared. Delete it with `photo_delete`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="photos")
    sha256 = models.CharField(max_length=64)
    name = models.CharField(max_length=NAME_LENGTH, help_text=_("For the owner's eyes only."))
    media_type = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    metadata = models.JSONField()
    measurements = models.JSONField()
    embedding = models.BinaryField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "sha256"], name="one_copy_for_each_owner")
        ]
        indexes = [models.Index(fields=["owner", "-created_at"])]

    def __str__(self) -> str:
        return f"Photo {self.pk}"  # Not the name: this turns up in logs and in the admin.

    @property
    def prefix(self) -> str:
        return f"photos/{self.pk}/"

    @property
    def original_key(self) -> str:
        return f"{self.prefix}original"

    @property
    def keys(self) -> list[str]:
        """Of the files that it cannot do without."""
        return [self.original_key, *map(self.derivative_key, ("model", "display", "thumb"))]

    def derivative_key(self, kind: str) -> str:
        return f"{self.prefix}{kind}.jpg"


class Upload(models.Model):
    """A file on its way. All that it says is only the browser's word."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=NAME_LENGTH)
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    @property
    def prefix(self) -> str:
        """Apart from the photos', so that no signed URL can reach a verified file."""
        return f"incoming/{self.pk}/"

    def part_key(self, number: int) -> str:
        return f"{self.prefix}{number}"


class Leftover(models.Model):
    """Files to remove from storage, which cannot take part in a transaction.

    The sweep removes only what is noted here, never whatever the database does not know: a
    restored or mistaken database must not cost anyone their photos.
    """

    prefix = models.CharField(max_length=100)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.prefix
