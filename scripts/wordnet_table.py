"""Write the WordNet table that ships in the package, from NLTK's reader over Debian's `wordnet-base`.

uv run python -m scripts.wordnet_table
"""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import names
import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from quillprint.models.numeric.keys import MISSING
from quillprint.models.preprocessing.english.wordnet import PARTS_OF_SPEECH, TABLE

DEBIAN_WORDNET = Path("/usr/share/wordnet")
LEXICOGRAPHER_FILES = 45


class DebianReader(WordNetCorpusReader):
    """Debian leaves out the list of lexicographer files and the sense index. Synonyms need neither."""

    def __init__(self) -> None:
        nltk.data.path.append(str(DEBIAN_WORDNET))
        super().__init__(str(DEBIAN_WORDNET), omw_reader=False)

    def open(self, file: str) -> IO[str]:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} unnamed 0\n" for number in range(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def census_names() -> set[str]:
    """The commonest 90% of first and last names in the 1990 US census."""
    return {line.split()[0].lower() for path in names.FILES.values() for line in Path(path).read_text().splitlines()}


def as_bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def as_lines(words: Iterable[str]) -> np.ndarray:
    return as_bytes("".join(f"{word}\n" for word in words))


def main() -> None:
    reader = DebianReader()
    synsets = [(part, synset) for part, pos in enumerate(PARTS_OF_SPEECH) for synset in reader.all_synsets(pos)]
    numbers: dict[str, int] = {}
    members = [numbers.setdefault(name.lower(), len(numbers)) for _, synset in synsets for name in synset.lemma_names()]
    stems = {reader.morphy(word, pos) for word in ENGLISH_STOP_WORDS for pos in PARTS_OF_SPEECH} - {None}
    exceptions = [
        (form, [part, *(numbers.get(lemma, MISSING) for lemma in lemmas)])
        for part, pos in enumerate(PARTS_OF_SPEECH)
        for form, lemmas in reader._exception_map[pos].items()
    ]
    width = max(len(row) for _, row in exceptions)
    np.savez_compressed(
        TABLE,
        lemmas=as_lines(numbers),
        member_steps=np.diff(members, prepend=0).astype(np.int32),
        synset_sizes=np.array([len(synset.lemma_names()) for _, synset in synsets], np.uint8),
        synset_parts=np.array([part for part, _ in synsets], np.uint8),
        irregular_forms=as_lines(form for form, _ in exceptions),
        exceptions=np.array([row + [MISSING] * (width - len(row)) for _, row in exceptions], np.int32),
        substitutions=as_bytes(json.dumps({pos: reader.MORPHOLOGICAL_SUBSTITUTIONS[pos] for pos in PARTS_OF_SPEECH})),
        stop_words=as_lines(sorted(ENGLISH_STOP_WORDS | stems)),
        # A word that WordNet lacks scores nothing, so it needs no stopping.
        names=as_lines(sorted(name for name in census_names() if reader.morphy(name))),
    )


if __name__ == "__main__":
    main()
