"""What the files in a form would be read as. Nothing is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from flask import Blueprint, request
from werkzeug import Response

from ...models.errors import InputError
from ...models.texts import KnownText, QuestionedText
from ..natural_order import natural_key
from ..words import count_words
from . import forms
from .rendering import page

blueprint = Blueprint("previews", __name__, url_prefix="/preview")

_MOST_HEADINGS = 200

_Reader = Callable[[Callable[[str], None], forms.HeadingsSeen], Iterable[KnownText | QuestionedText]]


@blueprint.post("")
def known() -> Response:
    return _preview("known", _known)


@blueprint.post("/questioned")
def questioned() -> Response:
    return _preview("questioned", _usable_questioned)


def _known(tell: Callable[[str], None], seen: forms.HeadingsSeen) -> Iterator[KnownText]:
    return forms.known_files(tell, seen, noted=tell, corpus=request.form.get("adding_to"))


def _usable_questioned(tell: Callable[[str], None], seen: forms.HeadingsSeen) -> Iterator[QuestionedText]:
    for text in forms.questioned_files(request.form.get("corpus"), seen):
        if text.omitted:
            tell(text.omitted)
        if text.unreadable or not text.text.strip():
            tell(text.unreadable or f"{text.id} has no words of its own.")
        else:
            yield text


def _preview(field: str, read: _Reader) -> Response:
    groups: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    faults: list[str] = []
    headings: dict[str, None] = {}

    def seen(row: Sequence[str]) -> None:
        headings.update(dict.fromkeys(filter(None, map(str.strip, row))))

    try:
        for text in read(faults.append, seen):
            groups[text.author or ""].append((text.id, count_words(text.text)))
    except InputError as mistake:
        faults = list(dict.fromkeys([*str(mistake).splitlines(), *faults]))
        groups.clear()
    return page(
        "preview.html",
        field=field,
        groups=sorted(groups.items(), key=lambda group: natural_key(group[0])),
        faults=faults,
        headings=list(headings)[:_MOST_HEADINGS],
        typed=request.form,
    )
