import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from quillprint.models.numeric.clusters import unit_rows
from quillprint.models.numeric.svm import BIAS, Block, Svm

TEXTS, TRAINED = 160, np.arange(20, 140)


def problem(seed, authors):
    random = np.random.default_rng(seed)
    labels = np.where(random.random(TEXTS) < 0.3, 0, np.arange(TEXTS) % authors)
    counts = random.poisson(random.gamma(0.5, 1, 80) * random.lognormal(0, 0.5, (authors, 80))[labels])
    return unit_rows(counts).astype(np.float32), labels, random.uniform(0.5, 3, len(TRAINED))


def scores(features, labels, authors, costs, sweeps, margin=1.0):
    sparse, margins = csr_array(features), np.full(len(TRAINED), margin)
    svm = Svm.train([Block.of(sparse, TRAINED)], labels[TRAINED], authors, costs=costs, margins=margins, sweeps=sweeps)
    return svm.scores(sparse, np.arange(TEXTS))


def liblinear_scores(features, labels, authors, costs):
    trained, labels = features[TRAINED], labels[TRAINED]
    centre = np.mean([trained[labels == author].mean(axis=0) for author in range(authors)], axis=0)
    oracle = LinearSVC(intercept_scaling=BIAS, dual=False, tol=1e-10)
    return np.column_stack(
        [
            oracle.fit(trained - centre, labels == author, sample_weight=costs).decision_function(features - centre)
            for author in range(authors)
        ]
    )


@pytest.mark.parametrize(("seed", "authors"), [(0, 2), (1, 5), (2, 8), (3, 11)])
def test_the_descent_converges_to_liblinears_solution_on_centred_features(seed, authors):
    features, labels, costs = problem(seed, authors)
    expected = liblinear_scores(features, labels, authors, costs)
    np.testing.assert_allclose(scores(features, labels, authors, costs, 300), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_few_sweeps_give_nearly_liblinears_leaders(seed):
    features, labels, costs = problem(seed, 5)
    expected = liblinear_scores(features, labels, 5, costs).argmax(axis=1)
    assert (scores(features, labels, 5, costs, 4).argmax(axis=1) == expected).mean() > 0.9


def test_blocks_that_come_again_and_again_give_liblinears_solution():
    features, labels, costs = problem(0, 5)
    sparse, halves = csr_array(features), np.split(np.arange(len(TRAINED)), 2)
    blocks = [Block(sparse[TRAINED[texts]], np.arange(len(texts)), texts) for texts in halves]
    blocks = [Block.of(sparse, TRAINED), *300 * blocks]  # The first sets the centre.
    svm = Svm.train(blocks, labels[TRAINED], 5, costs=costs, margins=np.ones(len(TRAINED)), sweeps=1)
    np.testing.assert_allclose(
        svm.scores(sparse, np.arange(TEXTS)), liblinear_scores(features, labels, 5, costs), atol=1e-3
    )


def test_doubling_the_margins_doubles_the_scores():
    features, labels, costs = problem(0, 3)
    plain, doubled = (scores(features, labels, 3, costs, 5, margin) for margin in (1.0, 2.0))
    np.testing.assert_allclose(doubled, 2 * plain, atol=1e-4)


def test_an_author_without_texts_scores_nothing_and_changes_nothing():
    features, labels, costs = problem(0, 3)
    with_gap = scores(features, labels + (labels > 0), 4, costs, 5)
    assert not with_gap[:, 1].any()
    np.testing.assert_allclose(with_gap[:, [0, 2, 3]], scores(features, labels, 3, costs, 5), atol=1e-5)
