"""The commands that need no server."""

from pathlib import Path
from typing import Any

import click

from ..models.options import Kind
from .parameters import Decorator, NewFile, SourcePath, column_options, engine_options, output_options, together


def _local_command(kind: Kind, *extra: Decorator, needs_questioned: bool = True) -> Decorator:
    known_help = "A folder with a sub-folder for each author or files named Author_Title, a zip, a table or a mailbox."
    return together(
        click.command(kind),
        click.option("--known", type=SourcePath(), multiple=True, required=kind != "map", help=known_help),
        click.argument("questioned", type=SourcePath(), nargs=-1, required=needs_questioned),
        *extra,
        engine_options(kind),
        column_options,
        output_options,
        click.option("--report", type=NewFile(), help="Also write a self-contained HTML report to this file."),
        click.option(
            "--cache",
            type=click.Path(file_okay=False, path_type=Path),
            hidden=kind == "map",
            help="Keep the trained model, known texts included, in this folder, and reuse it.",
        ),
    )


def _run(kind: Kind, given: dict[str, Any]) -> None:
    from .inquiry import run

    run(kind, given)


@_local_command("attribute")
def attribute(**given: Any) -> None:
    """Rank the known authors for each questioned text.

    QUESTIONED is files, folders, zip files, tables with a column `text`, or - for standard input.
    """
    _run("attribute", given)


@_local_command(
    "verify",
    click.option(
        "--reference",
        type=SourcePath(),
        multiple=True,
        help="Texts by the writers who stand for 'someone else'; by default the other known authors.",
    ),
)
def verify(**given: Any) -> None:
    """Weigh whether the claimed author wrote each text.

    Without --author, a text's claim is its sub-folder, the start of a name like Author_Title, or its `author` column.
    """
    _run("verify", given)


@_local_command("rolling")
def rolling(**given: Any) -> None:
    """Find where the hand changes within a text."""
    _run("rolling", given)


@_local_command("evaluate", needs_questioned=False)
def evaluate(**given: Any) -> None:
    """Measure how far answers on this corpus can be trusted.

    It cross-validates the known texts, or scores QUESTIONED texts that are labelled as known texts are.
    """
    _run("evaluate", given)


@_local_command("map", needs_questioned=False)
def map_texts(**given: Any) -> None:
    """Draw who writes like whom.

    The texts need no authors. --output takes a figure (.svg, .png) or the table of distances (.csv).
    """
    if not given["known"] and not given["questioned"]:
        raise click.UsageError("Give the texts to map, with --known or as arguments.")
    _run("map", given)
