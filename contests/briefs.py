"""A brief from a file: the organizer's words, or the filled-in form."""

import json
import re
import tomllib
from pathlib import Path

from pydantic import ValidationError

from venus.brief import Brief
from venus.errors import Refused
from venus.sheets import read_text
from venus.text import Phrase

_LOOKS_LIKE_TOML = re.compile(r"^\s*(\[rules\]|\[\[criteria\]\]|criteria\s*=)", re.MULTILINE)


def read_brief(path: Path) -> Brief | str:
    """Plain words come back as they are, to be drafted."""
    text = read_text(path).strip()
    if not text:
        raise Refused(Phrase("The brief {path} is empty.", path=str(path)))
    is_json = path.suffix.lower() == ".json" or text.startswith("{")
    if not (is_json or path.suffix.lower() == ".toml" or _LOOKS_LIKE_TOML.search(text)):
        return text
    try:
        form = json.loads(text) if is_json else tomllib.loads(text)
        if isinstance(form, dict):
            form.setdefault("criteria", Brief.form_for(str(form.get("words", ""))).criteria)
        return Brief.model_validate(form)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        problem = f"{place}: {first['msg']}".removeprefix(": ")
    except ValueError as error:
        problem = str(error)
    raise Refused(
        Phrase("The brief {path} cannot be used: {problem}", path=str(path), problem=problem)
    )
