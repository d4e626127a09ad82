"""Texts and labels as a notebook holds them: a list, an array, a series or a data frame of one column."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .errors import InputError
from .texts import KnownText, QuestionedText

Texts = str | QuestionedText | Iterable[str | QuestionedText]


def column(values: Any, what: str) -> list[Any]:
    """A data frame or a mapping is never iterated, since that would give the names of its columns."""
    if isinstance(values, str | KnownText | QuestionedText):
        return [values]
    if isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise InputError(f"Give the {what} as a list or a column, and not as a {type(values).__name__}.")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) < 2:
        return list(values)
    if shape[1:] != (1,):
        raise InputError(f'The {what} must be one column, and this table has {shape[1]}. Choose one, as in df["text"].')
    return list(np.asarray(values)[:, 0])


def strings(texts: Any) -> list[str]:
    texts = column(texts, "texts")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"A text must be a string, and one is of type {type(text).__name__}: {text!r:.40}.")
    return texts


def labels(values: Any, what: str) -> list[str | None]:
    """None for an empty cell: None itself, NaN or pandas' NA. The strings "nan" and "NA" are labels like any other."""
    return [
        str(value) if isinstance(value, str) or str(value) not in ("None", "nan", "<NA>") else None
        for value in column(values, what)
    ]


def questioned_texts(texts: Texts) -> list[QuestionedText]:
    """A string's id is its number, from 1."""
    return [
        text if isinstance(text, QuestionedText) else QuestionedText(str(number), strings([text])[0])
        for number, text in enumerate(column(texts, "texts"), 1)
    ]


def one_text(text: Texts) -> list[QuestionedText]:
    if len(texts := questioned_texts(text)) != 1:
        raise InputError(f"Give one text at a time, and not {len(texts)}.")
    return texts


def index_of(texts: object) -> Any:
    """That of a pandas series or data frame, or None."""
    index = getattr(texts, "index", None)
    return None if callable(index) else index
