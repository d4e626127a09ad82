"""The version that jobs and reports record."""

from functools import cache
from importlib.metadata import version

from ..models.key import engine_version


@cache
def full_version() -> str:
    """The release, and the engine's own hash: the same results need the same of both."""
    return f"{version('quillprint')}+{engine_version()}"
