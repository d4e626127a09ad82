"""The commands that need no server: one for each question in `models/kinds.py`."""

import gc
from pathlib import Path
from typing import Any

import click

from ..models.kinds import KINDS, Kind
from .parameters import NewFile, SourcePath, column_options, engine_options, output_options

_KNOWN = "A folder with a sub-folder for each author or files named Author_Title, a zip, a table or a mailbox."
_REFERENCE = (
    "Texts of the same kind by other writers, who stand for 'someone else' and are never named. Laid out like --known; "
    "a loose file counts as one writer."
)
_OBJECTS_BETWEEN_COLLECTIONS = 500_000
"""More than the engine's imports and an ordinary job make, so these run without a garbage collection."""


def command_for(kind: Kind) -> click.Command:
    declared = KINDS[kind]

    @click.command(kind, help=declared.help)
    @click.option(
        "--known",
        type=SourcePath(),
        multiple=True,
        required=declared.known == "required",
        hidden=declared.known == "unused",
        help=_KNOWN,
    )
    @click.argument("questioned", type=SourcePath(), nargs=-1, required=declared.questioned == "required")
    @click.option("--reference", type=SourcePath(), multiple=True, hidden=not declared.takes_reference, help=_REFERENCE)
    @engine_options(kind)
    @column_options
    @output_options
    @click.option("--report", type=NewFile(), help="Also write a self-contained HTML report to this file.")
    @click.option(
        "--cache",
        type=click.Path(file_okay=False, path_type=Path),
        hidden=not declared.trains,
        help="Keep the trained model, known texts included, in this folder, and reuse it.",
    )
    def ask(**given: Any) -> None:
        if not given["known"] and not given["questioned"]:
            raise click.UsageError(f"Give the texts to {kind}, with --known or as arguments.")
        if given["known"] and declared.known == "unused":
            raise click.UsageError(f"{kind} takes no --known texts. Give all the texts as arguments.")
        if given["reference"] and not declared.takes_reference:
            raise click.UsageError(f"{kind} takes no --reference writers.")
        if given["reference"] and not given["known"]:
            raise click.UsageError("--reference writers are compared with the known authors, so give --known too.")
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        from .inquiry import run

        run(kind, given)

    return ask
