"""What the SDKs have in common: none gets a key, and each fails in its own classes."""

from collections.abc import Iterator
from contextlib import contextmanager

from venus.providers.faults import Complaint

NO_KEY = "unused"
"""What each SDK is given, so that it does not go looking for a key. It is never sent."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """Each SDK wraps the same HTTP failures in classes of its own. This takes them out again."""
    import httpx2

    try:
        yield
    except Exception as error:
        response = getattr(error, "response", None)
        if isinstance(response, httpx2.Response):
            raise Complaint.of_response(
                response.text, response.status_code, response.headers
            ) from None
        cause: BaseException | None = error
        while cause and not isinstance(cause, httpx2.RequestError):
            cause = cause.__cause__
        if cause:
            raise cause from None
        raise
