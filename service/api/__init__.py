"""The HTTP API, its OpenAPI description, and the page that shows it."""

from importlib.resources import files

from apiflask import APIFlask
from flask import Blueprint, Response, send_from_directory

from . import corpora, jobs, results
from .openapi import complete_spec

_docs = Blueprint("api_docs", __name__, url_prefix="/api/docs", static_folder="static")


@_docs.get("")
def docs_page() -> Response:
    """APIFlask's own page needs an inline script, which the content security policy forbids."""
    return _docs.send_static_file("docs.html")


@_docs.get("/swagger/<name>")
def swagger_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)


def register(app: APIFlask) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Add known texts to a corpus, submit a job, wait for it, and read its results.",
        AUTO_SERVERS=False,
        AUTO_200_RESPONSE=False,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
    )
    app.spec_processor(complete_spec)
    for part in (corpora, jobs, results):
        app.register_blueprint(part.blueprint, url_prefix="/api/v1")
    app.register_blueprint(_docs)
