from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluations.library.models import Card
from evaluations.web import genre_choices
from venus.sheets import fold

_SORTS: dict[str, tuple[Any, list[Any]]] = {
    "": (_("Newest review"), ["-pk"]),
    "oldest": (_("Oldest review"), ["pk"]),
    "best": (_("Highest score"), [F("total").desc(nulls_last=True), "-pk"]),
    "worst": (_("Lowest score"), [F("total").asc(nulls_last=True), "pk"]),
    "taken": (_("Last taken"), ["-taken_at", "-pk"]),
    "name": (_("File name"), ["name", "pk"]),
}
_ANY = ("", _("Any"))
_EXACT = ("genre", "state", "camera", "lens", "burst")


def _score(label: Any) -> forms.FloatField:
    widget = forms.NumberInput({"step": "0.1"})
    return forms.FloatField(label=label, min_value=0, max_value=10, required=False, widget=widget)


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class FilterForm(forms.Form):
    q = forms.CharField(
        label=_("Search"),
        max_length=200,
        required=False,
        widget=forms.SearchInput({"placeholder": _("File name, note, camera or lens")}),
    )
    sort = forms.ChoiceField(
        label=_("Sort by"), choices=[(key, sort[0]) for key, sort in _SORTS.items()], required=False
    )
    genre = forms.ChoiceField(
        label=_("Genre"), choices=lambda: genre_choices(_ANY[1]), required=False
    )
    state = forms.ChoiceField(label=_("State"), choices=[_ANY, *Card.State.choices], required=False)
    camera = forms.CharField(label=_("Camera"), required=False, widget=forms.Select)
    lens = forms.CharField(label=_("Lens"), required=False, widget=forms.Select)
    least = _score(_("Score from"))
    most = _score(_("Score up to"))
    since = _day(_("Taken from"))
    until = _day(_("Taken up to"))
    like = forms.UUIDField(required=False, widget=forms.HiddenInput)
    burst = forms.IntegerField(
        required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.full_clean()
        self.asked = {key: v for key, v in self.cleaned_data.items() if v not in (None, "")}

    @property
    def drawer(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ("q", "sort")]

    @property
    def drawer_count(self) -> int:
        return sum(field.name in self.asked or bool(field.errors) for field in self.drawer)

    @property
    def narrows(self) -> bool:
        return bool(self.errors or set(self.asked) - {"sort"})

    def offer_gear(self, cards: QuerySet[Card]) -> None:
        for name in ("camera", "lens"):
            used = {*cards.values_list(name, flat=True).distinct(), self.asked.get(name, "")}
            choices = [(value, value) for value in sorted(used - {""}, key=fold)]
            self.fields[name].widget.choices = [_ANY, *choices]

    def matching(self, cards: QuerySet[Card]) -> QuerySet[Card]:
        """Nothing while a filter is unreadable: a bulk action must not reach further than meant."""
        if self.errors:
            return cards.none()
        asked = self.asked
        cards = cards.filter(**{key: asked[key] for key in _EXACT if key in asked})
        for word in fold(asked.get("q", "")).split():
            cards = cards.filter(words__contains=word)
        if "least" in asked:
            cards = cards.filter(total__gte=asked["least"])
        if "most" in asked:
            cards = cards.filter(total__lte=asked["most"])
        if "since" in asked:
            cards = cards.filter(taken_at__gte=datetime.combine(asked["since"], time.min, UTC))
        if "until" in asked:
            cards = cards.filter(taken_at__lte=datetime.combine(asked["until"], time.max, UTC))
        return cards.order_by(*_SORTS[asked.get("sort", "")][1])


class SelectionForm(forms.Form):
    cards = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    through = forms.IntegerField(
        required=False, min_value=0, max_value=2**62, widget=forms.HiddenInput
    )
    """Selects all that match, up to the newest card that the page knew of."""

    def clean_cards(self) -> list[int]:
        key = forms.IntegerField(min_value=0, max_value=2**62)
        return [key.clean(value) for value in self.cleaned_data["cards"] or []]


class StarsForm(forms.Form):
    program = forms.ChoiceField(
        label=_("Stars for"),
        choices=[("lightroom", "Lightroom Classic"), ("darktable", "darktable, digiKam")],
    )
    raw_suffix = forms.RegexField(
        r"\A\.?[A-Za-z0-9]{2,4}\Z",
        label=_("RAW extension, if the JPEGs are proofs"),
        strip=True,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": "CR3"}),
    )
