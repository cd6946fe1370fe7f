import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluations.display.labels import DEPTHS, photo_label, said, target_label
from evaluations.editors.changes import scores_of, texts_of
from evaluations.editors.models import Reason
from evaluations.web import genre_choices
from venus.case import MAX_NOTE
from venus.genres import GENRES
from venus.verdict import Verdict

MAX_TEXT = 10_000
_OUT_OF_RANGE = gettext_lazy("Give a score from 0 to 10.")
NO_REASON = gettext_lazy("Give a reason. The photographer will read it.")


class ScoreField(forms.FloatField):
    """A text box, so that the browser neither drops nor blocks what was typed."""

    widget = forms.TextInput(
        attrs={"inputmode": "decimal", "autocomplete": "off", "class": "score"}
    )
    default_error_messages = dict.fromkeys(
        ("required", "invalid", "min_value", "max_value"), _OUT_OF_RANGE
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=10, **options)

    def to_python(self, value: Any) -> Any:
        typed = (
            unicodedata.normalize("NFKC", "" if value is None else str(value))
            .strip()
            .replace(",", ".")
        )
        return super().to_python(typed)

    def clean(self, value: Any) -> float:
        return abs(round(float(super().clean(value)), 1))


class ProseField(forms.CharField):
    def __init__(self, *, rows: int = 2, **options: Any) -> None:
        defaults: dict[str, Any] = {"max_length": MAX_TEXT, "required": False}
        super().__init__(widget=forms.Textarea({"rows": rows}), **defaults | options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


def reason_field(*, required: bool) -> ProseField:
    return ProseField(
        label=gettext_lazy("Reason"),
        required=required,
        max_length=MAX_NOTE,
        error_messages={"required": NO_REASON},
    )


class EditorForm(forms.Form):
    use_required_attribute = False

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)


class FilterForm(EditorForm):
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
    genre = forms.ChoiceField(choices=[(key, key) for key in GENRES], required=False)


class ScoresForm(EditorForm):
    """A score for each target."""

    def __init__(self, data: Any, *, targets: Iterable[str], **options: Any) -> None:
        super().__init__(data, **options)
        self.targets = list(targets)
        for target in self.targets:
            self.fields[target] = ScoreField(label=target_label(target))

    @property
    def scores(self) -> dict[str, float]:
        return {target: self.cleaned_data[target] for target in self.targets}

    @property
    def score_fields(self) -> list[forms.BoundField]:
        return [self[target] for target in self.targets]


class DecisionForm(ScoresForm):
    """Starts as the verdict stands. Sent back untouched, it confirms it."""

    reason = reason_field(required=False)
    struck = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(
        self,
        data: Any,
        *,
        targets: Iterable[str],
        verdict: Verdict | None,
        own_scores: Mapping[str, float],
        forced: bool,
    ) -> None:
        texts = texts_of(verdict) if verdict else {"critique": ""}
        scores = scores_of(verdict) if verdict else own_scores
        self._texts = {name: said(text) for name, text in texts.items()}
        self._forced = forced
        super().__init__(data, targets=targets, initial={**scores, **self._texts})
        for name in texts:
            self.fields[name] = ProseField(label=_label(name), rows=9 if name == "critique" else 3)
        findings = range(len(verdict.findings) if verdict else 0)
        self.fields["struck"].choices = [(n, n) for n in findings]  # type: ignore[attr-defined]

    @property
    def text_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._texts]

    @property
    def texts(self) -> dict[str, str]:
        """Only those that were rewritten: the rest stay translatable."""
        typed = {name: self.cleaned_data.get(name, "") for name in self._texts}
        return {n: text for n, text in typed.items() if text.split() != self._texts[n].split()}

    def clean(self) -> None:
        data = self.cleaned_data
        moved = any(data.get(target) != self.initial.get(target) for target in self.targets)
        changed = self._forced or moved or self.texts or data.get("struck")
        if changed and data.get("reason") == "":
            self.add_error("reason", NO_REASON)


class SendBackForm(EditorForm):
    prefix = "back"

    reason = reason_field(required=True)
    genre = forms.ChoiceField(
        label=gettext_lazy("Genre"), choices=lambda: genre_choices(_("As before")), required=False
    )
    depth = forms.ChoiceField(
        label=gettext_lazy("Depth"),
        choices=lambda: [("", _("As before")), *DEPTHS.items()],
        required=False,
    )


def _label(name: str) -> str:
    kind, _separator, number = name.partition("_")
    return {
        "critique": _("Critique"),
        "summary": _("The photos together"),
        "note": photo_label(number),
        "fix": _("Fix %(number)s") % {"number": number},
    }[kind]
