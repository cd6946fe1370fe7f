"""The form with which an editor rewrites one turn, or strikes findings from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from evaluations.display.labels import DECISIONS, said, target_label
from evaluations.editors.forms import (
    EditorForm,
    ProseField,
    ScoreField,
    reason_field,
)
from evaluations.web import genre_choices
from venus.statements import (
    Advice,
    Arbitration,
    GenreCall,
    Objection,
    Position,
    Proposal,
    Prose,
    Revision,
    Statement,
)
from venus.transcript import Turn

Path = tuple[str | int, ...]
"""To a value in a statement's stored form."""


@dataclass(frozen=True)
class _Part:
    """Fields that belong together, such as one challenge's."""

    label: str
    fields: dict[Path, forms.Field]


def is_editable(turn: Turn) -> bool:
    # An appeal is heard once, after the flow, so nothing would run on from one of its turns.
    appeal = turn.slot.stage == "appeal" or (turn.slot.stage == "report" and turn.slot.round > 0)
    return not appeal and any(_parts(turn.statement, []))


class TurnForm(EditorForm):
    reason = reason_field(required=True)

    def __init__(self, data: Any, *, turn: Turn, answered: Sequence[str]) -> None:
        """`answered` labels the challenges that a revision or a ruling replies to."""
        super().__init__(data)
        self._old = turn.statement
        self._parts = list(_parts(turn.statement, answered))
        self._paths = {_name(path): path for part in self._parts for path in part.fields}
        for part in self._parts:
            self.fields.update({_name(path): field for path, field in part.fields.items()})

    @property
    def parts(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(part.label, [self[_name(path)] for path in part.fields]) for part in self._parts]

    @property
    def only_strikes(self) -> bool:
        return all(path[-1] == "struck" for path in self._changes)

    @property
    def statement(self) -> Statement:
        data = self._old.stored()
        # Last first, so that striking one finding does not move the next.
        for (*way, key), value in reversed(self._changes.items()):
            holder: Any = data
            for step in way[:-1] if key == "struck" else way:
                holder = holder[step]
            if key == "struck":
                del holder[way[-1]]
                continue
            holder[key] = value
            if key == "text" and "check" in holder:
                # What was measured vouches only for the juror's own words.
                holder |= {"check": "judgement", "kind": None}
            elif key == "genre":
                holder |= {"confidence": 1, "runner_up": None}
        return type(self._old).model_validate(data)

    def clean(self) -> None:
        if not self.errors and not self._changes:
            raise forms.ValidationError(_("Nothing in this turn has been changed."))

    @property
    def _changes(self) -> dict[Path, Any]:
        return {
            path: self.cleaned_data[name]
            for name, path in self._paths.items()
            if str(self.cleaned_data[name]).split() != str(self.fields[name].initial).split()
        }


def _parts(statement: Statement, answered: Sequence[str]) -> Iterator[_Part]:
    """In each part a strike comes first, so that it is applied last."""
    labels = dict(enumerate(answered))
    match statement:
        case GenreCall(genre=genre):
            choices = genre_choices("")[1:]
            field = forms.ChoiceField(label=_("Genre"), choices=choices, initial=genre)
            yield _Part("", {("genre",): field})
        case Proposal(scores=scores, findings=findings):
            yield _scores(scores)
            for n, finding in enumerate(findings):
                fields = _strike("findings", n) | _text(finding.text, "findings", n, "text")
                yield _Part(target_label(finding.dimension), fields)
        case Objection(challenges=challenges):
            for n, challenge in enumerate(challenges):
                yield _Part(
                    target_label(challenge.target),
                    _strike("challenges", n)
                    | _text(challenge.finding.text, "challenges", n, "finding", "text")
                    | _score(challenge.score, "challenges", n),
                )
        case Revision(answers=answers):
            for n, answer in enumerate(answers):
                fields = _text(answer.reason, "answers", n, "reason")
                yield _Part(labels.get(n, ""), fields | _score(answer.score, "answers", n))
        case Arbitration(rulings=rulings):
            for n, ruling in enumerate(rulings):
                decision = forms.ChoiceField(
                    label=_("Ruling"), choices=list(DECISIONS.items()), initial=ruling.decision
                )
                yield _Part(
                    labels.get(n, ""),
                    _text(ruling.reason, "rulings", n, "reason")
                    | _score(ruling.score, "rulings", n)
                    | {("rulings", n, "decision"): decision},
                )
        case Position(reason=reason, scores=scores):
            yield _Part("", _text(reason, "reason") | _scores(scores).fields)
        case Prose(text=text):
            yield _Part("", _text(text, "text", rows=10))
        case Advice(fixes=fixes):
            for n, fix in enumerate(fixes):
                yield _Part("", _strike("fixes", n) | _text(fix.text, "fixes", n, "text"))


def _scores(scores: dict[str, float]) -> _Part:
    return _Part(
        _("Scores"),
        {("scores", t): ScoreField(label=target_label(t), initial=s) for t, s in scores.items()},
    )


def _score(score: float, *way: str | int) -> dict[Path, forms.Field]:
    return {(*way, "score"): ScoreField(label=_("Score"), initial=score)}


def _text(text: str, *path: str | int, rows: int = 2) -> dict[Path, forms.Field]:
    return {path: ProseField(label=_("Text"), initial=said(text), required=True, rows=rows)}


def _strike(*way: str | int) -> dict[Path, forms.Field]:
    return {(*way, "struck"): forms.BooleanField(label=_("Strike"), required=False, initial=False)}


def _name(path: Path) -> str:
    return "-".join(map(str, ("turn", *path)))
