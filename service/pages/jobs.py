"""The pages of jobs: the list, a job's progress, and a batch's table."""

from flask import Blueprint, redirect, request
from werkzeug import Response

from ..access import current_workspace
from ..schemas import JobQuery, JobSummary, ResultQuery
from . import forms
from .downloads import MOST_REPORTED
from .rendering import address, page
from .results import result_page, seconds_to_wait

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")

_ROWS_A_PAGE = 50


@blueprint.get("")
def listing() -> Response:
    query = forms.parsed(JobQuery, request.args.to_dict() | {"limit": _ROWS_A_PAGE})
    return page("jobs.html", listed=current_workspace().jobs.page(query), query=query)


@blueprint.get("/<job_id>")
def show(job_id: str) -> Response:
    """One address serves a job from its submission to its result."""
    job = current_workspace().jobs.summary(job_id, wait=seconds_to_wait())
    if job.progress.total > 1 and job.progress.done:
        return _batch(job)
    return result_page(job, 0) if job.status == "succeeded" else page("job.html", job=job)


@blueprint.post("/<job_id>/cancel")
def cancel(job_id: str) -> Response:
    current_workspace().jobs.cancel(job_id)
    return redirect(address("jobs.show", job_id=job_id), 303)


@blueprint.post("/<job_id>/erase")
def erase(job_id: str) -> Response:
    current_workspace().jobs.erase(job_id)
    return redirect(address("jobs.listing"), 303)


def _batch(job: JobSummary) -> Response:
    results = current_workspace().results
    order = {"sort": "doubt" if job.kind == "verify" else "input"}
    query = forms.parsed(ResultQuery, order | request.args.to_dict() | {"limit": _ROWS_A_PAGE})
    listed = results.page(job.id, query)
    return page(
        "batch.html",
        job=job,
        query=query,
        tally=results.tally(job.id),
        rows=[(row.position, row.result) for row in listed.rows],
        total=listed.total,
        most_reported=MOST_REPORTED,
    )
