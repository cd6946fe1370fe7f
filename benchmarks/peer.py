"""Plays Venus Core's recorded calls on the scripted model: the same sizes, in the same order."""

import json
import os
import time
from io import BytesIO

from PIL import Image

from benchmarks.interfaces import Run
from tests.model_server import ModelServer
from tests.needs import ROOT
from venus.providers import Jpeg, Request

TRACE = ROOT.parent / "shared" / "facts" / "peer-trace.json"


async def replay(server: ModelServer, *, revision: bool, photo_bytes: int) -> Run:
    """Upload time is left out for the peer, so a light file of the photo's size stands in."""
    trace = json.loads(TRACE.read_text())["runs"][
        "with_revision" if revision else "without_revision"
    ]
    provider = server.provider(reply_format="prompt")
    await provider.warm()
    file = BytesIO()
    Image.new("L", (1200, 1200)).save(file, "JPEG", comment=os.urandom(8))
    server.calls.clear()
    began, first_score = time.monotonic(), 0.0
    for call in trace["calls"]:
        seat = call["role"].replace("revision", "proposer")
        system = call["system_prompt_tokens"]
        request = Request(
            system=_text(seat, system),
            shared=(),
            # Core puts its changing text before the image, so only the system prompt is cached.
            task=(
                _text(f"Task: peer {os.urandom(4).hex()}", call["input_text_tokens"] - system),
                Jpeg(file.getvalue()),
            ),
            schema={},
        )
        server.say(_text("", call["output_tokens"]))
        written = 0
        async for chunk in provider.stream(request):
            written += len(chunk) if isinstance(chunk, str) else 0
            if not first_score and written >= 4 * call.get("output_tokens_to_total_score", 1e9):
                first_score = time.monotonic() - began
    run = Run.of(server, began, first_score=first_score)
    run.model_bytes = len(trace["calls"]) * photo_bytes * 4 // 3
    run.streamed_bytes = trace["client_stream_bytes"]["updates"]
    run.prose = trace["report_prose_tokens"]["total"]
    return run


def _text(start: str, tokens: int) -> str:
    return f"{start} ".lstrip().ljust(4 * tokens, "x")
