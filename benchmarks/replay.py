"""People's ratings, replayed as an editor's decisions through the site's own services."""

import os
from typing import Any
from unittest.mock import patch

import django
from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.management import call_command

from benchmarks.rated import SCALES, Sample, agreement, halves, shuffled
from tests.needs import ROOT
from venus.engine import Engine
from venus.plots import line_plot

DECISIONS = 100
STEP = 10
CURVE = ROOT / "docs" / "learning-curve.svg"
_AS_A_FILE = '<svg xmlns="http://www.w3.org/2000/svg" style="background:#fff;font:12px sans-serif"'


def replay() -> None:
    # The tests' settings, since they can never reach a real site's data.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    settings.VENUS_ENGINE = Engine()
    call_command("migrate", verbosity=0)
    # Each review is run here, in turn, so that no worker is needed.
    with patch("evaluations.services.review_enqueue"):
        curves = {name.upper(): _curve(name) for name in SCALES}
    plot = line_plot(
        curves,
        title="Agreement with people as an editor decides",
        x_label="Decisions (before a taste is live: the jury's total)",
        y_label="Spearman on held-out photos",
        y_range=(0.4, 1),
    )
    CURVE.write_text(
        plot.replace("<svg", _AS_A_FILE, 1).replace(' width="100%"', ' width="600"') + "\n"
    )
    print(f"The learning curve is in {CURVE.relative_to(ROOT)}.")


def _curve(name: str) -> list[tuple[float, float]]:
    from evaluations.learning.selectors import live_taste
    from evaluations.learning.services import taste_refit, tastes_delete
    from venus.learning.agreement import spearman
    from venus_site.accounts.models import User
    from venus_site.accounts.services import editor_appoint

    owner, editor = (User.objects.create_user(f"{who}@{name}.example") for who in "oe")
    editor_appoint(user=editor)
    known, unseen = halves(name)
    unaided = spearman([s.evidence.reading.total for s in unseen], [s.score for s in unseen])
    curve: list[tuple[float, float]] = [(0, unaided)]
    for count, sample in enumerate(shuffled(known, 0)[:DECISIONS], 1):
        _decide(_reviewed(sample, owner), editor, round(sample.score, 1))
        if count % STEP == 0:
            taste_refit(batch="")
            taste = live_taste("")
            curve.append((count, agreement(taste, unseen) if taste else unaided))
    print(f"{name}, replayed:", ", ".join(f"{count}: {figure:.3f}" for count, figure in curve))

    taste, given = live_taste(""), _reviewed(unseen[0], owner).version.verdict.house_score
    assert taste is not None
    assert given == taste.score(unseen[0].evidence), "The site gave another house score."
    tastes_delete(batch="")
    return curve


def _reviewed(sample: Sample, owner: Any) -> Any:
    from evaluations.runner import review_run
    from evaluations.services import review_start
    from uploads.services import photo_from_bytes

    photo = photo_from_bytes(owner=owner, data=sample.path.read_bytes(), name=sample.path.name)
    assert sample.picture.embedding is not None
    photo.embedding = sample.picture.embedding.astype("<f4").tobytes()
    photo.save(update_fields=["embedding"])
    review = review_start(by=owner, photos=[photo]).review
    async_to_sync(review_run)(review.pk, review.run)
    review.refresh_from_db()
    return review


def _decide(review: Any, editor: Any, score: float) -> None:
    from evaluations.editors.models import Reason
    from evaluations.editors.routing import queue_add
    from evaluations.editors.selectors import stamp_of
    from evaluations.editors.services import blind_score_save, decision_make

    verdict = review.version.verdict
    scores = dict.fromkeys(verdict.dimensions, score)
    item = queue_add(review=review, reason=Reason.TEACHES)
    blind_score_save(item=item, editor=editor, genre=verdict.genre, scores=scores)
    decision_make(
        item=item,
        editor=editor,
        stamp=stamp_of(review),
        scores=scores,
        reason="As people rated it.",
    )
