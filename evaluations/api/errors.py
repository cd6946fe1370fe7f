"""Every failure is `{"error": {"code", "message"}}`, with Venus Core's code where it has one."""

import logging

from django.core.exceptions import SuspiciousOperation
from django.http import Http404
from django.http.multipartparser import MultiPartParserError
from ninja import errors as ninja
from pydantic import BaseModel, ValidationError

from evaluations.models import Review
from evaluations.runner import UNEXPECTED
from evaluations.spending import CapReached
from evaluations.states import State
from uploads.storage import StorageFault
from venus.errors import Misconfigured, Refused, VenusError
from venus.text import Phrase, Text

logger = logging.getLogger(__name__)

STATUSES = {
    "VALIDATION_ERROR": 400,
    "UNAUTHORIZED": 401,
    "NOT_FOUND": 404,
    "IDEMPOTENCY_CONFLICT": 409,
    "CONFIG_ERROR": 422,
    "VENUS_ERROR": 422,
    "CAP_REACHED": 429,
    "ABORTED": 499,
    "INTERNAL_ERROR": 500,
    "STORAGE_ERROR": 503,
}


class Problem(BaseModel):
    code: str
    message: Text


class Failure(BaseModel):
    error: Problem


class KeyReused(Refused):
    """An idempotency key came with another request than the first time."""


class Stopped(VenusError):
    """The review was canceled or deleted."""


_CODES = {
    KeyReused: "IDEMPOTENCY_CONFLICT",
    CapReached: "CAP_REACHED",
    Refused: "VALIDATION_ERROR",
    Misconfigured: "CONFIG_ERROR",
    StorageFault: "STORAGE_ERROR",
    Stopped: "ABORTED",
    VenusError: "VENUS_ERROR",
}


def why_stopped(review: Review | None) -> VenusError:
    """For a review that ended with no verdict. None is one that was deleted."""
    if review is None:
        return Stopped(Phrase("The review was deleted."))
    if review.state == State.CANCELLED:
        return Stopped(Phrase("The review was canceled."))
    return VenusError(review.failure_message)


def problem_of(error: Exception) -> Problem:
    """It never repeats a value from the request, which may be megabytes long."""
    match error:
        case VenusError() if error.message == UNEXPECTED:
            return Problem(code="INTERNAL_ERROR", message=error.message)
        case VenusError():
            code = next(code for kind, code in _CODES.items() if isinstance(error, kind))
            return Problem(code=code, message=error.message)
        case ninja.ValidationError():
            first = error.errors[0]
            return problem_of(invalid(first["loc"][-1], first["msg"]))
        case ninja.AuthenticationError():
            message = Phrase("Send a valid API token, as “Authorization: Bearer <token>”.")
            return Problem(code="UNAUTHORIZED", message=message)
        case Http404():
            return Problem(code="NOT_FOUND", message=Phrase("There is nothing at this address."))
        case MultiPartParserError() | SuspiciousOperation():
            message = Phrase("The form is malformed, or has too many parts.")
            return Problem(code="VALIDATION_ERROR", message=message)
    logger.error("An API request failed.", exc_info=error)
    return Problem(code="INTERNAL_ERROR", message=UNEXPECTED)


def invalid(name: str, reason: str) -> Refused:
    reason = reason.removeprefix("Value error, ")
    return Refused(Phrase("{name} is not valid. {reason}.", name=name[:100], reason=reason))


def refusal_of(error: ValidationError) -> Refused:
    first = error.errors(include_input=False)[0]
    return invalid(".".join(map(str, first["loc"])) or Phrase("The body"), first["msg"])
