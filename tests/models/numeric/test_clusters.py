import numpy as np
import pytest

from quillprint.models.numeric import clusters
from quillprint.models.numeric.clusters import centroids, unit_rows


def scattered(seed):
    random = np.random.default_rng(seed)
    return unit_rows(np.eye(6)[random.integers(0, 4, 120)] + random.normal(0, 0.15, (120, 6)))


@pytest.mark.parametrize("seed", range(5))
def test_given_rounds_enough_each_centroid_is_the_mean_direction_of_its_members(seed, monkeypatch):
    monkeypatch.setattr(clusters, "_ROUNDS", 60)
    vectors = scattered(seed)
    found = centroids(vectors, 7)
    nearest = np.array([max(range(len(found)), key=lambda centre: vector @ found[centre]) for vector in vectors])
    for number, centroid in enumerate(found):
        mean = vectors[nearest == number].mean(axis=0)
        np.testing.assert_allclose(centroid, mean / np.linalg.norm(mean), atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_every_group_gets_a_centroid(seed):
    assert (centroids(scattered(seed), 30)[:, :4].max(axis=0) > 0.95).all()


@pytest.mark.parametrize(("vectors", "most"), [(1, 1), (3, 1), (20, 10)])
def test_few_vectors_make_few_clusters(vectors, most):
    assert 1 <= len(centroids(scattered(0)[:vectors], 100)) <= most


@pytest.mark.parametrize("vector", [[0.0, 1.0], [0.0, 0.0]])
def test_identical_vectors_make_one_cluster(vector):
    assert centroids(unit_rows(np.tile(vector, (10, 1))), 4).tolist() == [vector]
