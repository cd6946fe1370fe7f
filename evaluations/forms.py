from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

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
        self._own = Photo.objects.filter(owner_id=owner_id).defer("measurements", "embedding")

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
        found = {str(photo.pk): photo for photo in self._own.filter(pk__in=_uuids(keys))}
        return [found[key] for key in dict.fromkeys(keys) if key in found]


def _uuids(keys: list[str]) -> Iterator[UUID]:
    for key in keys:
        with suppress(ValueError):
            yield UUID(key)
