from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from contests.models import MAX_ENTRIES
from venus.brief import MAX_BRIEF, Brief, Criterion, Rules
from venus.errors import Refused
from venus.text import Phrase, say

BASES = {
    "content": _("What the photo shows"),
    "overall": _("The genre's whole rubric"),
    "technical": _("Technical quality"),
    "composition": _("Composition"),
    "light": _("Light"),
    "color": _("Color"),
}


def _day() -> forms.DateInput:
    return forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)


class WordsForm(forms.Form):
    words = forms.CharField(
        label=_("The call, in your own words"),
        required=False,
        max_length=MAX_BRIEF,
        widget=forms.Textarea(attrs={"rows": 5}),
    )
    implied = forms.CharField(
        label=_("What goes without saying"),
        help_text=_("One to a line. A suspected breach goes to an editor, and excludes no one."),
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
    )

    def clean_words(self) -> str:
        return str(self.cleaned_data["words"]).replace("\r\n", "\n")

    def clean_implied(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["implied"].splitlines() if line.strip()]
        if len(lines) > 12:
            raise forms.ValidationError(_("Give at most 12 lines."))
        return lines


class RulesForm(forms.Form):
    min_long_edge = forms.IntegerField(
        label=_("Minimum long edge, px"), min_value=1, required=False
    )
    max_long_edge = forms.IntegerField(
        label=_("Maximum long edge, px"), min_value=1, required=False
    )
    min_megapixels = forms.FloatField(label=_("Minimum megapixels"), min_value=0.01, required=False)
    taken_from = forms.DateField(label=_("Taken on or after"), widget=_day(), required=False)
    taken_until = forms.DateField(label=_("Taken on or before"), widget=_day(), required=False)
    palette = forms.TypedChoiceField(
        label=_("Color"),
        choices=[
            ("", _("Either")),
            ("color", _("Color only")),
            ("monochrome", _("Monochrome only")),
        ],
        empty_value=None,
        required=False,
    )
    entries_per_entrant = forms.IntegerField(
        label=_("Entries for each entrant"), min_value=1, required=False
    )

    def clean(self) -> None:
        try:
            Rules(**self.cleaned_data)
        except ValidationError as error:
            raise forms.ValidationError(
                _("No photo could meet these rules: check the order of the sizes and the dates.")
            ) from error


class CriterionForm(forms.Form):
    name = forms.CharField(label=_("Criterion"), max_length=200, required=False)
    weight = forms.IntegerField(label=_("Weight"), min_value=1, max_value=100, required=False)
    basis = forms.ChoiceField(label=_("Scored from"), choices=BASES, initial="content")
    description = forms.CharField(label=_("What to look for"), max_length=1000, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("name") and self.cleaned_data.get("weight", 0) is None:
            self.add_error("weight", _("Give it a weight."))


CriteriaForms = forms.formset_factory(CriterionForm, extra=2, max_num=8, validate_max=True)


class BriefForms:
    """The brief's form, in its three parts."""

    def __init__(self, brief: Brief, language: str, data: Any = None) -> None:
        self.brief, self.language = brief, language
        shown = brief.model_dump(context={"language": language})
        self.words = WordsForm(data, initial=shown | {"implied": "\n".join(shown["implied"])})
        self.rules = RulesForm(data, initial=shown["rules"])
        self.criteria = CriteriaForms(data, initial=shown["criteria"], prefix="criteria")

    def is_valid(self) -> bool:
        return all([self.words.is_valid(), self.rules.is_valid(), self.criteria.is_valid()])

    def filled_in(self) -> Brief:
        """A criterion whose name is cleared is dropped."""
        # What was not retyped stays as it was, so that reading it in another language is no change.
        original = {say(each.name, self.language): each.name for each in self.brief.criteria}
        criteria = [
            Criterion(**row | {"name": original.get(row["name"], row["name"])})
            for row in self.criteria.cleaned_data
            if row.get("name")
        ]
        if not criteria:
            raise Refused(Phrase("A brief needs at least one criterion."))
        return Brief(
            criteria=criteria,
            rules=Rules(**self.rules.cleaned_data),
            open_points=self.brief.open_points,
            **self.words.cleaned_data,
        )


class FileForm(forms.Form):
    path = forms.CharField(max_length=1000, strip=False)
    photo = forms.UUIDField(required=False)
    problem = forms.CharField(max_length=1000, required=False)


class StartForm(forms.Form):
    shortlist = forms.IntegerField(
        label=_("Shortlist, in each category"),
        min_value=1,
        max_value=MAX_ENTRIES,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": _("A tenth, at least 3")}),
    )
    cap = forms.FloatField(
        label=_("Cap, in US dollars"),
        min_value=0,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": _("None")}),
    )


class EditorForm(forms.Form):
    email = forms.EmailField(label=_("Their account's email"))
    entered_as = forms.CharField(
        label=_("Their name in the sheet, if they entered"), max_length=200, required=False
    )


class QuorumForm(forms.Form):
    editors_per_entry = forms.IntegerField(
        label=_("Editors for each entry"), min_value=1, max_value=20
    )
