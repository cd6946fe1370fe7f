"""Markup from people, cameras and models is text on every page that shows it."""

import json
import re

import pytest
from django.urls import reverse
from PIL import Image
from PIL.ExifTags import IFD, Base

from evaluations.editors.models import BlindScore, Reason
from evaluations.editors.routing import queue_add
from tests.sharing.conftest import share_of
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes
from venus.testing import ScriptedProvider, scripted_reply


def markup(source):
    return f"""'"><img src=x id={source}>{{0}}%s"""


def marked_up(value):
    """Every sentence of a reply, but none of its keywords."""
    if isinstance(value, dict):
        return {key: marked_up(part) for key, part in value.items()}
    if isinstance(value, list):
        return [marked_up(part) for part in value]
    return f"{markup('reply')} {value}" if isinstance(value, str) and " " in value else value


def reply(request):
    return json.dumps(marked_up(json.loads(scripted_reply(request, serious=True))))


@pytest.mark.parametrize("group", [None, "joint", "compare"])
def test_markup_stays_text(owner, editor, start, run, seat, client, group):
    seat(ScriptedProvider(reply=reply))
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.LensModel] = markup("lens")
    photos = [
        photo_from_bytes(owner=owner, data=jpeg_bytes(seed, exif=exif), name=markup("name"))
        for seed in range(1, 3 if group else 2)
    ]
    review = run(start(photos=photos, group=group, photo_notes=bool(group), note=markup("note")))
    share = share_of(review, title=markup("title"), words="all")
    item = queue_add(review=review, reason=Reason.ASKED, by=owner)
    BlindScore.objects.create(review=review, editor=editor, genre=review.version.genre, scores={})
    pages = [
        (owner, share.get_absolute_url(), {"reply", "lens", "title"}),
        (owner, review.get_absolute_url(), {"reply", "lens", "title", "name", "note"}),
        (owner, reverse("history"), set()),
        (owner, reverse("photos"), {"name"}),
        (owner, reverse("review-delete", args=[review.pk]), set()),
        (editor, item.get_absolute_url(), {"reply"}),
    ]

    for reader, address, sources in pages:
        client.force_login(reader)
        page = client.get(address)

        assert page.status_code == 200
        assert "<img src=x" not in page.text, address
        assert sources <= set(re.findall(r"&lt;img src=x id=(\w+)&gt;", page.text)), address
        assert "default-src 'self'" in page["Content-Security-Policy"]
        assert "unsafe" not in page["Content-Security-Policy"]
