"""The authors' trigram models as ARPA files, and KenLM's scores from them."""

import os
import tempfile
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import kenlm
import numpy as np

from ..numeric.kernel import Array
from ..numeric.kneser_ney import Estimate
from ..numeric.ngrams import END, START, Ngrams
from ..preprocessing.characters import string_of
from ..preprocessing.tokens import Tokens

_LN_10 = np.log(10)
_START_NAME, _END_NAME = list(b"<s>\0"), list(b"</s>")


def arpa(ngrams: Ngrams, estimate: Estimate, order: int) -> str:
    """Each section is put together as a table of characters, in which 0 stands for none."""
    lengths, head, body = ngrams.lengths[estimate.ngrams], "", ""
    for length in range(1, order + 1):
        chosen = lengths == length
        links, fields = estimate.ngrams[chosen], [_logarithms(estimate.probabilities[chosen])]
        for place in range(length):
            fields.append(_names(ngrams.first_symbols[links], " " if place else "\t"))
            links = ngrams.suffixes[links]
        if length < order:
            fields += [np.full((len(links), 1), ord("\t"), np.int32), _logarithms(estimate.backoffs[chosen])]
        table = np.hstack([*fields, np.full((len(links), 1), ord("\n"), np.int32)])
        unknown = f"{estimate.log_unknown / _LN_10:.7f}\t<unk>\t0\n" if length == 1 else ""
        head += f"ngram {length}={len(table) + bool(unknown)}\n"
        body += f"\n\\{length}-grams:\n{string_of(table[table > 0])}{unknown}"
    return f"\\data\\\n{head}{body}\n\\end\\\n"


def load(arpa_text: str) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    handle, path = tempfile.mkstemp(".arpa")  # KenLM loads only from a path.
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(arpa_text.encode())
        return kenlm.Model(path, config)
    finally:
        Path(path).unlink()


def sentences(passages: Tokens) -> list[str]:
    """Each passage with every character as a word."""
    spaced = np.full((len(passages.characters), 2), ord(" "), np.int32)
    spaced[:, 0] = _printable(passages.characters)
    text, bounds = string_of(spaced), (2 * passages.character_bounds).tolist()
    return [text[start:end] for start, end in pairwise(bounds)]


def perplexity(model: kenlm.Model, passages: list[str]) -> float:
    """Of the passages as one text. KenLM sums in float32, so it is given them one by one."""
    return float(10 ** (-sum(map(model.score, passages)) / sum(len(passage) // 2 + 1 for passage in passages)))


def character_scores(model: kenlm.Model, passage: str) -> Array:
    """The natural log probability of each character, and of the passage's end."""
    return np.fromiter(map(itemgetter(0), model.full_scores(passage)), float) * _LN_10


def _printable(points: Array) -> Array:
    """KenLM splits at white space, stops at NUL and wants UTF-8, so those and surrogates move to an empty plane."""
    return np.where((points <= ord(" ")) | (points >> 11 == 0xD800 >> 11), points + 0x40000, points)


def _logarithms(probabilities: Array) -> Array:
    """Each as the characters of, say, -01.2345678."""
    digits = np.rint(np.log10(probabilities.astype(float)).clip(-99, 0) * -1e7).astype(np.int32)
    characters = np.empty((len(digits), 11), np.int32)
    characters[:, 0], characters[:, 3] = ord("-"), ord(".")
    for place in (10, 9, 8, 7, 6, 5, 4, 2, 1):
        characters[:, place] = digits - 10 * (digits := digits // 10) + ord("0")
    return characters


def _names(symbols: Array, before: str) -> Array:
    characters = np.zeros((len(symbols), 5), np.int32)
    characters[:, 0], characters[:, 1] = ord(before), _printable(symbols)
    characters[symbols == START, 1:], characters[symbols == END, 1:] = _START_NAME, _END_NAME
    return characters
