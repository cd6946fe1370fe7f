"""`make messages`: bring the Chinese catalogues up to date with the source, and compile them.

It prints what is still untranslated. Babel does the work, so gettext need not be installed.
"""

import re
import sys
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

from tests.needs import ROOT

SOURCES = ["venus", "uploads", "evaluations", "contests", "venus_site", "templates"]
_WITH_CONTEXT = ((1, "c"), 2)
_GETTEXT = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"]),
    **dict.fromkeys(["ngettext", "ngettext_lazy"], (1, 2)),
    **dict.fromkeys(["pgettext", "pgettext_lazy"], _WITH_CONTEXT),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], (*_WITH_CONTEXT, 3)),
}


@dataclass(frozen=True)
class Domain:
    name: str
    package: str
    keywords: dict
    placeholder: str

    @property
    def po(self):
        return ROOT / self.package / "locale" / "zh_Hans" / "LC_MESSAGES" / f"{self.name}.po"

    @property
    def mo(self):
        return self.po.with_suffix(".mo")

    def read(self):
        with self.po.open("rb") as file:
            return read_po(file)

    def in_source(self):
        """Every message, by file and then in the file's order, so that neighbors give context."""
        found = Catalog(locale="zh_Hans")
        for path in sorted(path for name in SOURCES for path in (ROOT / name).rglob("*")):
            if path.suffix in (".py", ".html", ".txt"):
                for _, message, _, context in self._extract(path):
                    found.add(
                        message, locations=[(str(path.relative_to(ROOT)), 0)], context=context
                    )
        return found

    def _extract(self, path: Path):
        source = path.read_text(encoding="utf-8")
        if path.suffix != ".py":
            if not path.is_relative_to(ROOT / "templates"):
                return []
            # What comes out looks like Python, but for its indentation.
            source = re.sub(r"(?m)^[ \t]+", "", templatize(source))
        if not any(f"{keyword}(" in source for keyword in self.keywords):
            return []
        return extract("python", BytesIO(source.encode()), self.keywords)


DOMAINS = [
    Domain("venus", "venus", {"Phrase": None, "homonym": _WITH_CONTEXT}, r"\{[^{}]*\}|[{}]"),
    Domain("django", "venus_site", _GETTEXT, r"%(?:\(\w+\))?[\d.]*[sdf]|</?\w+[^>]*>|\{\w*\}"),
]


def untranslated(catalog):
    return [m for m in catalog if m.id and (m.fuzzy or not translation(m))]


def translation(message):
    """Chinese has one form for every number."""
    return message.string[0] if message.pluralizable else message.string


def compiled(catalog):
    out = BytesIO()
    write_mo(out, catalog)
    return out.getvalue()


def save(domain, catalog):
    with domain.po.open("wb") as file:
        write_po(file, catalog, width=0, include_lineno=False, ignore_obsolete=True)
    domain.mo.write_bytes(compiled(domain.read()))


def main():
    settings.configure()
    missing = 0
    for domain in DOMAINS:
        catalog = domain.read()
        catalog.update(domain.in_source(), no_fuzzy_matching=True, update_creation_date=False)
        save(domain, catalog)
        for message in untranslated(catalog):
            missing += 1
            print(f"{domain.po.relative_to(ROOT)}: {message.id!r}")
    return f"{missing} untranslated. Fill them in, and run this again." if missing else 0


if __name__ == "__main__":
    sys.exit(main())
