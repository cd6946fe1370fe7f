import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from venus.statements import Prose
from venus.text import Phrase, joined, say


def test_a_phrase_is_stored_as_its_key_and_values():
    prose = Prose(text=Phrase("Soft at the {place}.", place=Phrase("top left")))

    again = Prose.model_validate(prose.stored()).text

    assert (again.key, again.values["place"].key) == ("Soft at the {place}.", "top left")
    assert prose.model_dump()["text"] == "Soft at the top left."
    assert pickle.loads(pickle.dumps(again)).values == again.values


@settings(derandomize=True, deadline=None)
@given(st.text("{}0.ab_[]!:%", min_size=1))
def test_words_of_others_are_never_read_as_a_template(words):
    stored = Prose(text=joined(Phrase("Said: {words}", words=words), words)).stored()

    assert say(Prose.model_validate(stored).text, "en") == f"Said: {words} {words}"
