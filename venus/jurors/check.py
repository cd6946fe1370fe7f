"""Is each seat's model there, and does it take a picture?"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PIL import Image

from venus.errors import VenusError
from venus.imaging import encode_jpeg
from venus.jurors.base import Attempt, Juror
from venus.jurors.model import ModelJuror
from venus.jurors.reading import InvalidReply, read_reply
from venus.jurors.replies import ProseReply, schema_of
from venus.providers import Jpeg, Request
from venus.text import Phrase
from venus.transcript import Seat


@dataclass(frozen=True)
class SeatCheck:
    seat: Seat
    judge: str
    problem: str | None


async def check_seats(
    models: Mapping[Seat, Sequence[ModelJuror]], builtin: Juror
) -> list[SeatCheck]:
    """A model that fills several seats is called once."""
    jurors = list({juror for seated in models.values() for juror in seated})
    problems = dict(zip(jurors, await asyncio.gather(*map(_problem, jurors)), strict=True))
    checks = []
    for seat, seated in models.items():
        checks += [SeatCheck(seat, juror.name, problems[juror]) for juror in seated]
        if not seated:
            checks.append(SeatCheck(seat, builtin.name, None))
    return checks


async def _problem(juror: ModelJuror) -> str | None:
    request = Request(
        system="Reply with one JSON object.",
        shared=(Jpeg(encode_jpeg(Image.new("RGB", (64, 64), "red"))),),
        task=('Task: ping\nName the color of this picture.\nReply: {"text":"…"}',),
        schema=schema_of(ProseReply) | {"title": "ping"},
        enforce_schema=True,
    )
    try:
        read_reply(await juror.call(request, Attempt.unheard()), ProseReply)
    except VenusError as error:
        return error.message
    except InvalidReply:
        return Phrase("{model} answers, but not in the JSON that was asked for.", model=juror.name)
    return None
