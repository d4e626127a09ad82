"""Reports and figures as files."""

from flask import Blueprint, Response

from ..access import current_workspace
from ..errors import ConflictError
from ..plots import ImageFormat, draw
from ..report import render_report
from ..schemas import JobSummary, Question
from .results import explanation_of, text_of

blueprint = Blueprint("downloads", __name__, url_prefix="/jobs/<job_id>")

_EVIDENCE_SECONDS = 45
MOST_REPORTED = 5_000
"""A larger batch is a spreadsheet's work."""


@blueprint.get("/results/<int(max=999999999):position>/<name>.<any(svg, png):image_format>")
def plot(job_id: str, position: int, name: str, image_format: ImageFormat) -> Response:
    image = draw(name, current_workspace().results.get(job_id, position), image_format)
    return _file(image, f"{name}.{image_format}", "image/png" if image_format == "png" else "image/svg+xml")


@blueprint.get("/results/<int(max=999999999):position>/report")
def report(job_id: str, position: int) -> Response:
    workspace = current_workspace()
    job = workspace.jobs.summary(job_id)
    answer = workspace.results.get(job_id, position)
    caveats = []
    if explanation := explanation_of(job, position, answer, _EVIDENCE_SECONDS):
        if not (explanation.evidence or explanation.error):
            raise ConflictError("The evidence for the report is still being drawn up. Try again in a moment.")
        answer = answer.model_copy(update={"evidence": explanation.evidence})
        caveats += [f"This report has no evidence. {explanation.error}"] if explanation.error else []
    if job.progress.total > 1:
        caveats.append(f"This text is one of {job.texts:,} that were asked about in one batch.")
    caveats += _concerns(job)
    texts = [text_of(job, position)]
    provenance = workspace.jobs.provenance(job_id, position)
    return _report_file(job, render_report(_question(job), [answer], texts, provenance, caveats=caveats))


@blueprint.get("/report")
def batch_report(job_id: str) -> Response:
    workspace = current_workspace()
    job = workspace.jobs.summary(job_id)
    if job.status != "succeeded":
        raise ConflictError("A report needs all the results, and this job has not given them.")
    if job.progress.total > MOST_REPORTED:
        raise ConflictError(f"A report holds up to {MOST_REPORTED:,} results. Download these as CSV instead.")
    if job.progress.total == 1:
        return report(job_id, 0)
    provenance = workspace.jobs.provenance(job_id)
    answers = list(workspace.results.stream(job_id))
    return _report_file(job, render_report(_question(job), answers, [], provenance, caveats=_concerns(job)))


def _question(job: JobSummary) -> Question:
    return Question(kind=job.kind, corpus=job.corpus, reference=job.reference, **job.options.model_dump())


def _concerns(job: JobSummary) -> list[str]:
    """What would mislead in the job's corpus, if that still stands as it did."""
    corpora = current_workspace().corpora
    if not any(corpus.name == job.corpus and corpus.changed <= job.created for corpus in corpora.all()):
        return []
    return [concern.message for concern in corpora.describe(job.corpus or "").concerns]


def _report_file(job: JobSummary, html: str) -> Response:
    return _file(html.encode(), f"{job.kind}-report-{job.id[:8]}.html", "text/html")


def _file(content: bytes, name: str, mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
