"""Against ARPA files from KenLM's own estimator.

The texts in `lmplz/` are model-written. Each line is a sequence, each character a word, and a space is written `_`:

    sed 's/ /_/g; s/./& /g' prose.txt | lmplz -o N                     > prose-N.arpa
    sed 's/ /_/g; s/./& /g' tiny.txt  | lmplz -o N --discount_fallback > tiny-N.arpa
    sed 's/ /_/g; s/./& /g' prose.txt | lmplz -o 3 --vocab_pad 100     > padded-3.arpa
"""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from quillprint.models.features import kenlm_models
from quillprint.models.numeric.arrays import bounds_of
from quillprint.models.numeric.kneser_ney import Estimator, LinearisedModels
from quillprint.models.numeric.ngrams import Ngrams

GOLDEN = Path(__file__).parent / "lmplz"


def lines_of(name):
    return (GOLDEN / f"{name}.txt").read_text().replace(" ", "_").splitlines()


def joined(lines):
    return np.array(list(map(ord, "".join(lines))), np.int32), bounds_of(list(map(len, lines)))


def estimated(authors, order):
    """The n-grams of all the authors' lines, counted further than the models need, and each author's estimate."""
    ngrams, counts = Ngrams.learn(*joined([line for lines in authors for line in lines]), 4)
    bounds = bounds_of(list(map(len, authors)))
    estimator = Estimator(ngrams, order)
    return ngrams, [estimator.estimate(counts, np.arange(*bounds[n : n + 2])) for n in range(len(authors))]


def entries(arpa):
    """Each n-gram's log probability and backoff."""
    rows = [line.split("\t") for line in arpa.splitlines() if "\t" in line]
    return {row[1]: (float(row[0]), float(row[2]) if len(row) > 2 else 0.0) for row in rows}


def assert_same_model(ours, golden):
    ours, theirs = entries(ours), entries((GOLDEN / f"{golden}.arpa").read_text())
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[ngram] for ngram in theirs], list(theirs.values()), atol=2e-6)


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("text", ["prose", "tiny"])
def test_estimates_are_lmplzs_with_normal_and_with_fallback_discounts(text, order):
    ngrams, [estimate] = estimated([lines_of(text)], order)
    assert_same_model(kenlm_models.arpa(ngrams, estimate, order), f"{text}-{order}")


def test_another_authors_characters_pad_the_vocabulary_as_vocab_pad_does():
    prose = lines_of("prose")
    missing = 100 - len({*"".join(prose), "</s>", "<unk>"})
    ngrams, [_, estimate] = estimated([["".join(chr(0x400 + n) for n in range(missing))], prose], 3)
    assert_same_model(kenlm_models.arpa(ngrams, estimate, 3), "padded-3")


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_the_folded_matrix_gives_kenlms_scores(order, seed):
    random = Random(seed)

    def write(alphabet, lines):
        return ["".join(random.choices(alphabet, k=random.randrange(1, 80))) for _ in range(lines)]

    authors = [write("aaab_", 30), write("abcdefg_", 2), lines_of("prose"), ["z"]]
    ngrams, estimates = estimated(authors, order)
    questioned = [*write("aab_ethz?Ж", 20), "", *authors[1]]
    symbols, bounds = joined(questioned)
    scores = LinearisedModels.of(estimates, len(ngrams)).log_probabilities(
        ngrams.count(symbols, bounds), np.arange(len(questioned)), np.diff(bounds) + 1
    )
    models = [kenlm_models.load(kenlm_models.arpa(ngrams, estimate, order)) for estimate in estimates]
    expected = [[model.score(" ".join(line)) for model in models] for line in questioned]
    np.testing.assert_allclose(scores / np.log(10), expected, rtol=2e-5)


@pytest.mark.parametrize("seed", range(20))
def test_what_may_follow_any_context_has_a_probability_of_one_however_odd_the_text(seed):
    random = Random(seed)
    lines = ["".join(random.choices("aabc", k=random.randrange(1, 12))) for _ in range(random.randrange(1, 6))]
    ngrams, [estimate, _] = estimated([lines, ["abcd"]], 3)
    model = kenlm_models.load(kenlm_models.arpa(ngrams, estimate, 3))
    for context in ["", "a", "a a", "c b", "d a", "?"]:
        followed = [f"{context} {symbol}" for symbol in ["a", "b", "c", "d", "?", "</s>"]]
        chances = [10 ** list(model.full_scores(text, eos=False))[-1][0] for text in followed]
        assert min(chances) > 0
        assert sum(chances) == pytest.approx(1, abs=1e-5)
