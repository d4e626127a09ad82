"""Reading the public corpora, which are not part of the project.

A corpora folder has a sub-folder for each set, holding `known.jsonl.gz`, `questioned.jsonl.gz` and perhaps other
splits. A row has `id`, `author` (null for an outsider) and `text`, and may have `work` and `problem`.
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from quillprint.models.texts import KnownText, QuestionedText

Row = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("corpora", type=Path, help="the folder of corpora")
    return arguments


def read(corpora: Path, name: str, split: str = "known") -> list[Row]:
    with gzip.open(corpora / name / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def grouped(rows: Iterable[Row], key: str = "author") -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.get(key)].append(row)
    return dict(groups)


def as_known(rows: Iterable[Row]) -> list[KnownText]:
    return [KnownText(row["author"], row["text"], row["id"], row.get("work")) for row in rows]


def as_questioned(rows: Iterable[Row]) -> list[QuestionedText]:
    return [QuestionedText(row["id"], row["text"], row["author"]) for row in rows]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row as soon as it is ready."""
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|", flush=True)
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
