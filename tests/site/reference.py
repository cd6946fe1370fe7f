"""Rewrites the table of settings in docs/operations.md: `python -m tests.site.reference`."""

import re
from typing import Literal, get_args, get_origin

from tests.needs import ROOT
from venus_site.config import Config, variable

PAGE = ROOT / "docs" / "operations.md"
HEAD = "| Variable | Default | Meaning |\n|---|---|---|\n"


def row(name, field):
    unset = field.default_factory or field.default in (None, ())
    default = str(field.default).lower() if field.annotation is bool else field.default
    meaning = " ".join(field.description.split())
    if get_origin(field.annotation) is Literal:
        meaning += " One of " + ", ".join(f"`{one}`" for one in get_args(field.annotation)) + "."
    return f"| `{variable(name)}` | {'' if unset else f'`{default}`'} | {meaning} |\n"


def current_page():
    table = HEAD + "".join(row(name, field) for name, field in Config.model_fields.items())
    before, after = re.split(re.escape(HEAD) + r"(?:\|.*\n)*", PAGE.read_text())
    return before + table + after


if __name__ == "__main__":
    PAGE.write_text(current_page())
