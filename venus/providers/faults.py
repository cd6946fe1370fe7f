"""Telling failures apart: which may pass, and which need the operator."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from venus.errors import Misconfigured
from venus.providers.base import ModelFault
from venus.text import Phrase, joined

Failure = Literal["cut_off", "refusal", "empty", "dropped", "timeout"]

# Endpoints disagree on statuses (a wrong key is 400 at Gemini, no credit 429 at OpenAI, a model
# without vision 500 at llama.cpp), so their words count too.
_BAD_KEY = r"api.?key.{0,20}(invalid|not valid|expired)|(invalid|incorrect).{0,12}api.?key"
_NO_CREDIT = (
    r"insufficient.(quota|balance|credit)|exceeded_current_quota|credit balance|billing_"
    r"|arrearage|余额不足"
)
_FILTERED = (
    r"content.?(filter|policy)|data_?inspection|moderation|\bsafety|_safety|prohibited.content"
    r"|sensitive.?content|unsafe|敏感"
)
_NO_IMAGES = (
    r"^(?!.*(response_format|json_schema|json_object))"
    r".*((image|vision|multi-?modal)[^.]{0,40}(not|n't|only) supported"
    r"|(not|n't|no endpoints found that) support[^.]{0,20}(image|vision|multi-?modal)"
    r"|not an? (vision|multi-?modal)|unknown variant .image_url|required for image input)"
)
_NO_MODEL = (
    r"model.?not.?(found|exist)|(unknown|invalid|not a valid|no such|not found the) model"
    r"|models?\b.{0,80}(not found|not exist)|not_found_error.*model|模型不存在"
)
_TOO_LONG = r"context.?(length|size|window)|prompt is too long"
_STATUS_OF_CODE = {
    r"rate.?limit|resource.exhausted|too.many.requests": 429,
    r"authentication|unauthenticated": 401,
    r"permission": 403,
    r"invalid.(request|argument)": 400,
}


class Complaint(Exception):
    """An endpoint's error, as an HTTP status or an event in the stream."""

    def __init__(
        self, body: Any, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        if isinstance(body, list) and body:
            body = body[0]
        error = (body.get("error") or body) if isinstance(body, dict) else body
        details = error if isinstance(error, dict) else {"message": error}
        self.message = str(details.get("message") or details.get("detail") or error or "")
        codes = " ".join(str(details.get(name) or "") for name in ("type", "code", "status"))
        # A validation error may go on to echo the whole request.
        self.words = f"{codes} {details.get('param') or ''} {self.message[:400]}"
        self.status = status or _status_of(codes)
        self.retry_after = _retry_after(headers or {}, str(details.get("details")))

    @classmethod
    def of_response(cls, text: str, status: int, headers: Mapping[str, str]) -> "Complaint":
        try:
            return cls(json.loads(text), status, headers)
        except ValueError:
            return cls("" if text.lstrip().startswith("<") else text, status, headers)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.words, re.IGNORECASE | re.DOTALL) is not None

    @property
    def is_about_a_field(self) -> bool:
        others = "|".join((_BAD_KEY, _NO_CREDIT, _FILTERED, _NO_IMAGES, _NO_MODEL, _TOO_LONG))
        return self.status in (400, 422) and not self.says(others)


def _status_of(codes: str) -> int:
    if number := re.search(r"\b[45]\d\d\b", codes):
        return int(number[0])
    return next((s for code, s in _STATUS_OF_CODE.items() if re.search(code, codes, re.I)), 500)


def _retry_after(headers: Mapping[str, str], details: str) -> float | None:
    number = r"\d+(\.\d+)?"
    if re.fullmatch(number, milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(number, stated := headers.get("retry-after", "")):
        return float(stated)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(stated).timestamp() - time.time())
    delay = re.search(rf"retryDelay': '({number})s", details)  # Gemini says it in the body.
    return float(delay[1]) if delay else None


@dataclass(frozen=True)
class Faults:
    """Words the failures of one model at one endpoint."""

    model: str
    url: str
    key: str = field(repr=False)

    def of_reply(self, kind: Failure) -> ModelFault:
        model = self.model
        messages = {
            "cut_off": Phrase("The reply of {model} was cut off at its token limit.", model=model),
            "refusal": Phrase("{model} declined to answer.", model=model),
            "empty": Phrase("{model} sent an empty reply.", model=model),
            "dropped": Phrase("The reply of {model} broke off before its end.", model=model),
            "timeout": Phrase("{model} did not answer in time.", model=model),
        }
        return ModelFault(kind, messages[kind])

    def unreachable(self, cause: Exception) -> ModelFault:
        message = Phrase(
            "Could not connect to {url}. Check the base URL, and that the server is running.",
            url=self.url,
        )
        return ModelFault("unreachable", joined(message, self._quoted(str(cause))))

    def garbled(self) -> ModelFault:
        return ModelFault(
            "server", Phrase("{url} sent something that is not in its protocol.", url=self.url)
        )

    def no_api(self) -> Misconfigured:
        return Misconfigured(
            Phrase(
                "There is no model API of this kind at {url}. Check the provider, the model name "
                "and the base URL, which usually ends in /v1.",
                url=self.url,
            )
        )

    def of_complaint(self, complaint: Complaint) -> ModelFault | Misconfigured:
        status, says, url = complaint.status, complaint.says, self.url
        quote = self._quoted(complaint.message)
        if status == 401 or (status < 429 and says(_BAD_KEY)):
            # No quote: it often holds a part of the key.
            return Misconfigured(
                Phrase("{url} did not accept the API key. Check the key.", url=url)
                if self.key
                else Phrase("{url} needs an API key, and none is set.", url=url)
            )
        if status == 421 or (status != 429 and says(_FILTERED)):
            return ModelFault("refusal", joined(self.of_reply("refusal").message, quote))
        if advice := self._advice(complaint):
            return Misconfigured(joined(advice, quote))
        if status == 429:
            message = Phrase("{url} is limiting the rate of calls.", url=url)
        else:
            message = Phrase("{url} failed with error {status}.", url=url, status=status)
        return ModelFault(
            "rate_limit" if status == 429 else "server",
            joined(message, quote),
            retry_after=complaint.retry_after,
        )

    def _advice(self, complaint: Complaint) -> str | None:
        """What the operator must change, where waiting cannot help."""
        status, says, model, url = complaint.status, complaint.says, self.model, self.url
        if status == 402 or says(_NO_CREDIT):
            return Phrase("The account at {url} has no credit left. Add some.", url=url)
        if says(_NO_IMAGES):
            return Phrase("{model} does not take images. Choose a vision model.", model=model)
        if status >= 500 or status in (408, 409, 425, 429, 499):
            return None
        if says(_NO_MODEL) or (status == 404 and says(re.escape(model))):
            return Phrase(
                "{url} has no model called “{model}”. Check the model name.", url=url, model=model
            )
        if 300 <= status < 400:
            return Phrase(
                "{url} redirects, and Venus sends a key and photos only where it was told to. "
                "Set the base URL to the final address.",
                url=url,
            )
        if status < 300 or status in (404, 405):
            return self.no_api().message
        if status == 403:
            return Phrase(
                "{url} does not let this API key use {model}. Check the key and its permissions.",
                url=url,
                model=model,
            )
        if status == 413 or says(_TOO_LONG):
            return Phrase(
                "The request is too large for {model}. Raise the server's context length, "
                "choose another model, or send fewer photos.",
                model=model,
            )
        return Phrase(
            "{url} rejected the request with error {status}. Check the settings for {model}.",
            url=url,
            status=status,
            model=model,
        )

    def _quoted(self, words: str) -> str:
        if self.key:
            # A stand-in key such as "x" would otherwise be found inside every other word.
            edge = r"\b" if self.key.isalnum() and len(self.key) < 8 else ""
            words = re.sub(edge + re.escape(self.key) + edge, "[key]", words)
        words = " ".join(words[:300].split())
        return words and Phrase("Details: {words}", words=words)
