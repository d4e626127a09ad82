"""The library's questions that need no known texts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from . import engine
from .columns import Texts, labels, one_text, questioned_texts
from .errors import InputError
from .options import Options
from .results import Grouping, Rolling
from .texts import QuestionedText


def group(texts: Texts, accounts: Iterable[Any] | None = None, *, separately: bool = False) -> Grouping:
    """Groups texts by writer. `accounts` has a name for each text, and the texts of one name are pooled."""
    asked = questioned_texts(texts)
    if accounts is not None:
        if len(names := labels(accounts, "accounts")) != len(asked):
            raise InputError(f"Give an account for each of the {len(asked)} texts, and not {len(names)}.")
        asked = [replace(text, author=name) for text, name in zip(asked, names, strict=True)]
    [answer] = engine.answer_from_texts("group", [], asked, Options(separately=separately))
    assert isinstance(answer, Grouping)
    return answer


def rolling(text: str | QuestionedText) -> Rolling:
    """Finds where the hand changes. The hands are numbered; `Attributor.rolling` names them."""
    [answer] = engine.answer_from_texts("rolling", [], one_text(text), Options())
    assert isinstance(answer, Rolling)
    return answer
