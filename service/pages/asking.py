"""The first page: the demo, and the form that asks a question."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from ...models.errors import InputError, QuillprintError
from ...models.options import Kind, Options
from ..access import current_workspace
from ..health import count_words
from ..readers import read_known, read_questioned
from ..schemas import Question
from . import forms
from .corpora import refuse_taken_name
from .rendering import address, page

blueprint = Blueprint("asking", __name__)

DEMO = Path(__file__).parent / "demo"
DEMO_CORPUS = "Demo (model-written)"


class _Demo(NamedTuple):
    kind: Kind
    questioned: str
    author: str | None = None


_DEMOS = {
    "attribute": _Demo("attribute", "The orchard.txt"),
    "outsider": _Demo("attribute", "An unsigned letter.txt"),
    "verify": _Demo("verify", "The town clock.txt", "Tom Barrow"),
    "rolling": _Demo("rolling", "The summer fair.txt"),
    "map": _Demo("map", "."),
}


@blueprint.get("/")
def start(mistake: QuillprintError | None = None) -> Response:
    corpora = [(corpus.name, corpus.name) for corpus in current_workspace().corpora.all()]
    return page("start.html", mistake, corpora=corpora, defaults=Options())


@blueprint.post("/")
def ask() -> Response:
    try:
        job_id = _submit()
    except QuillprintError as mistake:
        return start(mistake)
    return _show(job_id)


@blueprint.post("/demo")
def demo() -> Response:
    chosen = _DEMOS.get(request.form.get("demo", "attribute")) or abort(404)
    workspace = current_workspace()
    workspace.corpora.add(DEMO_CORPUS, read_known([DEMO / "known"]))
    question = Question(kind=chosen.kind, corpus=DEMO_CORPUS, author=chosen.author)
    return _show(workspace.jobs.submit(question, read_questioned([DEMO / "questioned" / chosen.questioned])))


@blueprint.post("/preview")
def preview() -> Response:
    """Which author each chosen file would go to. Nothing is stored."""
    authors: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    skipped: list[str] = []
    try:
        for known in forms.known_texts(skipped.append):
            authors[known.author].append((known.id, count_words(known.text)))
    except InputError as mistake:
        return page("preview.html", mistake)
    return page("preview.html", authors=authors, skipped=skipped)


def _show(job_id: str) -> Response:
    return redirect(address("jobs.show", job_id=job_id), 303)


def _submit() -> str:
    workspace = current_workspace()
    chosen = request.form.get("corpus") or None
    question = forms.question(chosen)
    if question.kind not in ("evaluate", "map") and not (forms.pasted("text") or forms.uploads("questioned")):
        raise InputError("Paste the questioned text, or choose its file.")
    if question.kind == "verify" and forms.pasted("text") and not question.author:
        raise InputError("Say who is claimed to have written the pasted text.")
    if chosen or (question.kind == "map" and not forms.uploads("known")):
        return workspace.jobs.submit(question, forms.questioned_texts())

    name = request.form.get("name", "").strip() or _unused_name()
    refuse_taken_name(name)
    workspace.corpora.add(name, forms.known_texts(skipped=lambda shown_in_the_preview: None))
    try:
        return workspace.jobs.submit(forms.question(name), forms.questioned_texts())
    except QuillprintError:
        workspace.corpora.erase(name)  # The corrected form brings these files again.
        raise


def _unused_name() -> str:
    taken = {corpus.name for corpus in current_workspace().corpora.all()}
    return next(name for number in count(1) if (name := f"Corpus {number}") not in taken)
