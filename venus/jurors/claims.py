"""Checks what a model asserts against the pixels and the camera's own record."""

import math
import re

from venus.imaging import Metadata, Picture
from venus.jurors.builtin import check_claim, describe
from venus.statements import Check, Finding

_NUMBER = r"(\d+(?:\.\d+)?)"
_SETTINGS = {
    "iso": re.compile(r"ISO ?(\d+(?:,\d{3})?)", re.IGNORECASE),
    "f_number": re.compile(rf"(?<![a-z])[fƒ]/{_NUMBER}", re.IGNORECASE),
    "exposure_time_s": re.compile(r"(?<![\d.])1/(\d{2,}(?!\d|%| of)|\d(?= ?(?:s\b|sec|秒)))"),
    "focal_length_mm": re.compile(rf"{_NUMBER} ?mm"),
}
_ADVICE = re.compile(
    r"\b(would|could|should|try|needs?|instead|than)\b|建议|可以|如果|应", re.IGNORECASE
)
_ROUNDING = 0.12


def checked(claim: Finding, picture: Picture) -> Finding:
    quoted = _check_settings(claim.text, picture.metadata)
    if quoted == "contradicted" or (quoted and not claim.kind):
        return claim.model_copy(update={"kind": "setting", "check": quoted})
    if claim.kind and claim.kind != "setting":
        check = check_claim(picture.measurements, claim.kind, claim.region, picture.embedding)
        return claim.model_copy(update={"check": check})
    return claim


def measured_for(claim: Finding, picture: Picture) -> str:
    """The evidence against a contradicted claim, for the juror that made it."""
    if claim.kind == "setting":
        return picture.metadata.model_dump_json(include=set(_SETTINGS), exclude_none=True)
    return f"no {claim.kind} there; {describe(picture)}"


def _check_settings(text: str, metadata: Metadata) -> Check | None:
    """None where no setting is quoted. One that is recommended is not quoted."""
    checks: set[Check] = set()
    for name, pattern in _SETTINGS.items():
        if (match := pattern.search(text)) is None:
            continue
        value, recorded = float(match[1].replace(",", "")), getattr(metadata, name)
        if recorded and name == "exposure_time_s":
            recorded = 1 / recorded
        if recorded and math.isclose(value, recorded, rel_tol=_ROUNDING):
            checks.add("confirmed")
        elif not _ADVICE.search(text):
            # A focal length may be meant as its full-frame equivalent.
            checks.add("contradicted" if recorded and name != "focal_length_mm" else "judgement")
    worst_first: tuple[Check, ...] = ("contradicted", "judgement", "confirmed")
    return next((check for check in worst_first if check in checks), None)
