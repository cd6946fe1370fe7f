from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from evaluations.compiled import compiled
from evaluations.display.labels import DEPTHS
from evaluations.selectors import saved_briefs
from evaluations.web import genre_choices
from uploads.models import Photo

EACH = "each"


class ReviewForm(forms.Form):
    photos = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": _("Choose a photo first.")}
    )
    group = forms.ChoiceField(
        choices=[
            (EACH, _("Each on its own")),
            ("joint", _("As a series")),
            ("compare", _("As a comparison")),
        ],
        initial=EACH,
        required=False,
    )
    photo_notes = forms.BooleanField(label=_("Also comment on each photo"), required=False)
    genre = forms.ChoiceField(
        label=_("Genre"), choices=lambda: genre_choices(_("Let the jury decide")), required=False
    )
    depth = forms.ChoiceField(choices=DEPTHS, initial="standard", required=False)
    # Its length is checked by the service: a browser's `maxlength` cuts pasted text unasked.
    note = forms.CharField(
        label=_("What were you after?"),
        help_text=_("Optional. The jury reads it."),
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    brief = forms.ChoiceField(label=_("One of your briefs"), required=False)
    brief_words = forms.CharField(
        label=_("The brief, in your words"), required=False, widget=forms.Textarea({"rows": 4})
    )

    def __init__(self, data: Any, *, owner_id: int) -> None:
        super().__init__(data, label_suffix="")
        saved = saved_briefs(owner_id)
        self.briefs = {brief.version: brief for _title, brief in saved}
        choice: Any = self.fields["brief"]
        choice.choices = [("", _("None")), *((brief.version, title) for title, brief in saved)]
        self._owner_id = owner_id

    def clean_photos(self) -> list[Photo]:
        keys = self.cleaned_data["photos"]
        photos = self.chosen(keys)
        if len(photos) < len(set(keys)):
            raise forms.ValidationError(_("One of the photos is no longer here. Choose it again."))
        return photos

    def clean(self) -> None:
        if self.cleaned_data.get("brief") and self.cleaned_data.get("brief_words"):
            raise forms.ValidationError(_("Choose a saved brief or write one, but not both."))

    def chosen(self, keys: list[str]) -> list[Photo]:
        """Those of `keys` that name a photo of this user, in order."""
        ids = dict.fromkeys(_uuids(keys))
        return [photo for photo_id in ids for photo in _own_photo(self._owner_id, photo_id)]


@compiled
def _own_photo(owner_id: int, photo_id: UUID) -> QuerySet[Photo]:
    return Photo.objects.filter(owner=owner_id, pk=photo_id).defer("measurements", "embedding")


def _uuids(keys: list[str]) -> Iterator[UUID]:
    for key in keys:
        with suppress(ValueError):
            yield UUID(key)
