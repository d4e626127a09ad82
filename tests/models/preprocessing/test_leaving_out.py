import re
from typing import get_args

import pytest
from writers import Writer, corpus

from quillprint.models import engine
from quillprint.models.errors import InputError
from quillprint.models.options import Options, PronounLanguage
from quillprint.models.preprocessing.leaving_out import LeavingOut
from quillprint.models.preprocessing.tokens import Tokens
from quillprint.models.texts import KnownText, QuestionedText


def left(texts, **options):
    tokens = LeavingOut.chosen_in(Options(**options)).apply(Tokens.read(texts))
    return [tokens.string(*tokens.bounds[text : text + 2]).strip() for text in range(len(texts))]


@pytest.mark.parametrize(
    ("options", "texts", "expected"),
    [
        ({"without_punctuation": True}, ["Well,no—it's (so).", "...", "A"], ["Well no it's so", "", "A"]),
        ({"without_pronouns": "english"}, ["I’m sure she saw him, item one"], ["sure saw , item one"]),
        ({"without_pronouns": "french"}, ["J'ai dit qu'il aime l'homme"], ["dit aime l'homme"]),
        ({"without_words": "# names\nEmma, don't\n;"}, ["EMMA; don’t go"], ["go"]),
    ],
)
def test_what_is_chosen_goes_and_no_words_run_together(options, texts, expected):
    assert left(texts, **options) == expected


def test_a_line_that_loses_its_first_word_is_still_a_line():
    tokens = Tokens.read(["I went\n“Home,” she said\nit\nat last", "...", "We left"])
    kept = LeavingOut.chosen_in(Options(without_punctuation=True, without_pronouns="english")).apply(tokens)
    assert [kept.spellings.cased[word] for word in kept.ids[kept.opens_line]] == ["went", "Home", "at", "left"]


@pytest.mark.parametrize(
    "chosen", [{"without_punctuation": True}, {"without_pronouns": "english"}, {"without_words": "we"}]
)
def test_a_text_may_start_with_what_is_left_out(chosen):
    options, opening = Options(**chosen), "“" if "without_punctuation" in chosen else "We "
    model = engine.train([KnownText(text.author, opening + text.text) for text in corpus()], options)
    [result] = engine.answer("attribute", model, [QuestionedText("", opening + Writer("Boyd").write(600))], options)
    assert result.candidates[0].author == "Boyd"


@pytest.mark.parametrize("language", get_args(PronounLanguage))
def test_every_language_has_its_pronouns(language):
    assert len(LeavingOut.chosen_in(Options(without_pronouns=language)).pronouns) > 25


def test_an_entry_that_is_several_words_is_refused():
    with pytest.raises(InputError, match="to-day"):
        left(["to the day"], without_words="to-day")


def test_what_is_left_out_has_no_part_in_a_result_or_its_evidence():
    options = Options(without_punctuation=True, without_pronouns="english", explain=True)

    def result(edit):
        known = [KnownText(text.author, edit(text.text), text.id) for text in corpus()]
        asked = QuestionedText("", edit(Writer("Boyd").write(600)))
        return engine.answer("attribute", engine.train(known, options), [asked], options)[0]

    def edited(text):
        """The first letters stay, since they choose a text's fold."""
        return text[:200] + re.sub(r"\bhe\b", "she", text[200:].replace(",", ";"))

    plain = result(str)
    assert result(edited).candidates == plain.candidates
    assert not {habit.wording for habit in plain.evidence.function_habits} & {",", ".", "he", "she", "we", "it"}
