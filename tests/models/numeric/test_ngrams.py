from collections import Counter
from random import Random

import numpy as np
import pytest

from quillprint.models.numeric import ngrams as ngrams_module
from quillprint.models.numeric.arrays import bounds_of
from quillprint.models.numeric.keys import MISSING
from quillprint.models.numeric.ngrams import END, START, Ngrams, Stream

pytestmark = pytest.mark.parametrize("seed", range(12))


def sequences_of(seed, symbols):
    random = Random(seed)
    return [random.choices(symbols, k=random.choice([0, 1, 2, 7, 60])) for _ in range(8)]


def joined(sequences):
    symbols = np.array([symbol for sequence in sequences for symbol in sequence], np.int32)
    return symbols, bounds_of(list(map(len, sequences)))


def occurrences(sequence, order):
    """Every n-gram with the position where it starts."""
    padded = (START, *sequence, END)
    return [(padded[i : i + n], i) for n in range(1, order + 1) for i in range(len(padded) - n + 1)]


def spelled(ngrams):
    def spell(number):
        return () if number == MISSING else (int(ngrams.first_symbols[number]), *spell(ngrams.suffixes[number]))

    return [spell(number) for number in range(len(ngrams))]


def counters(ngrams, counts):
    names = spelled(ngrams)
    return [{names[column]: row[column] for column in np.flatnonzero(row)} for row in counts.toarray()]


@pytest.fixture
def learned(seed, monkeypatch):
    monkeypatch.setattr(ngrams_module, "_BLOCK", 50)
    monkeypatch.setattr(ngrams_module, "_COUNTED_AT_ONCE", 70)
    sequences = sequences_of(seed, [0, 1, 2, 2**31 - 1])
    return sequences, *Ngrams.learn(*joined(sequences), order=1 + seed % 6)


def test_counts_are_those_of_a_counter(learned):
    sequences, ngrams, counts = learned
    expected = [Counter(ngram for ngram, _ in occurrences(sequence, ngrams.order)) for sequence in sequences]
    assert counters(ngrams, counts) == expected
    assert len(ngrams) == len(set().union(*expected))


def test_a_row_may_hold_several_sequences_or_none(learned):
    sequences, ngrams, counts = learned
    each, found = counts.toarray(), ngrams.count(*joined(sequences), np.array([0, 3, 3, 4, 8])).toarray()
    assert (found == [each[:3].sum(axis=0), 0 * each[0], each[3], each[4:].sum(axis=0)]).all()


def test_only_known_ngrams_are_counted_in_new_sequences(learned, seed):
    _, ngrams, _ = learned
    sequences, known = sequences_of(seed + 100, [0, 1, 2, 3]), set(spelled(ngrams))
    assert counters(ngrams, ngrams.count(*joined(sequences))) == [
        Counter(ngram for ngram, _ in occurrences(sequence, ngrams.order) if ngram in known) for sequence in sequences
    ]


def test_links_lead_to_the_shorter_ngrams(learned):
    _, ngrams, _ = learned
    names = spelled(ngrams)
    assert ngrams.lengths.tolist() == list(map(len, names))
    assert [() if link == MISSING else names[link] for link in ngrams.prefixes] == [name[:-1] for name in names]


def test_a_value_is_spread_over_the_positions_that_its_ngram_covers(learned, seed):
    _, ngrams, _ = learned
    values = np.random.default_rng(seed).normal(size=len(ngrams))
    value_of, sequence = dict(zip(spelled(ngrams), values, strict=True)), Random(seed).choices([0, 1, 2, 3], k=40)
    expected = np.zeros(len(sequence) + 2)
    for ngram, start in occurrences(sequence, ngrams.order):
        expected[start : start + len(ngram)] += value_of.get(ngram, 0) / len(ngram)
    np.testing.assert_allclose(
        ngrams.spread(values, ngrams.longest(Stream.of(*joined([sequence])))), expected, atol=1e-9
    )
