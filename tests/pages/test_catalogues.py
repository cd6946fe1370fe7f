"""Where one of these fails, run `make messages` and translate what it lists."""

import gettext
import re
from io import BytesIO

import pytest

from tests.needs import shared
from tests.pages.catalogues import DOMAINS, compiled, translation, untranslated
from venus.genres import GENRES
from venus.text import say

each_domain = pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: domain.name)


def english(message):
    return message.id[1] if message.pluralizable else message.id


@each_domain
def test_the_catalogue_holds_just_the_messages_in_the_source(domain):
    def ids(catalog):
        return {(message.context, message.id) for message in catalog if message.id}

    assert ids(domain.read()) == ids(domain.in_source())


@each_domain
def test_every_message_is_translated(domain):
    catalog = domain.read()
    copied = {m.id for m in catalog if m.id and translation(m) == english(m)}

    assert [message.id for message in untranslated(catalog)] == []
    assert copied <= {"Venus", "%(length)s mm"}


@each_domain
def test_a_translation_keeps_its_placeholders_and_markup(domain):
    def placeholders(text):
        return sorted(re.findall(domain.placeholder, text))

    messages = [message for message in domain.read() if message.id and translation(message)]

    assert [
        m.id for m in messages if placeholders(english(m)) != placeholders(translation(m))
    ] == []


@each_domain
def test_the_compiled_catalogue_is_up_to_date(domain):
    def messages(data):
        return gettext.GNUTranslations(BytesIO(data))._catalog | {"": "the header"}

    assert messages(domain.mo.read_bytes()) == messages(compiled(domain.read()))


def test_genres_have_the_chinese_labels_of_venus_core():
    contract = " ".join(shared("facts/venus-contract.md").read_text("utf-8").split())

    for genre in GENRES.values():
        for key, label in {genre.key: genre.label, **genre.dimensions}.items():
            chinese = say(label, "zh-hans")
            assert re.search(f"`{key}` {label} {chinese}[; ]", contract), (key, chinese)
        for key, subtype in genre.subtypes.items():
            assert f"`{key}` {say(subtype.label, 'zh-hans')} " in contract
