"""How often a text's nearest neighbour on the map is by the same author, among the 75 English novels."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from corpora import as_known, parser, print_table, read

from quillprint.models import engine
from quillprint.models.options import Modality, Options

SETTINGS = {
    "Cosine Delta, 2,000 words (default)": Options(),
    "Cosine Delta, 100 words": Options(mfw=100),
    **{f"{modality} modality": Options(modality=modality) for modality in get_args(Modality)},
}


def rows(corpora: Path) -> Iterator[list[object]]:
    novels = as_known(read(corpora, "novels-en") + read(corpora, "novels-en", "questioned"))
    for name, options in SETTINGS.items():
        start = time.perf_counter()
        points = engine.map_texts(novels, [], options).points
        seconds = time.perf_counter() - start
        authors = {point.label: point.author for point in points}
        right = sum(authors[point.nearest] == point.author for point in points)
        yield [name, f"{right} of {len(points)}", f"{seconds:.1f}"]


if __name__ == "__main__":
    print_table(["Distance", "Nearest is by the same author", "Seconds"], rows(parser(__doc__).parse_args().corpora))
