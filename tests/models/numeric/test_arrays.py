import numpy as np
import pytest

from quillprint.models.numeric.arrays import in_ranges, in_sorted, ranges
from quillprint.models.numeric.strings import numbered

pytestmark = pytest.mark.parametrize("seed", range(6))


@pytest.mark.parametrize("kind", [bool, np.uint16, np.int32, float])
def test_stretches_are_copied_as_indexing_would(seed, kind):
    random = np.random.default_rng(seed)
    values, (starts, ends) = random.integers(0, 3, 40).astype(kind), np.sort(random.integers(0, 41, (2, seed)), axis=0)
    np.testing.assert_array_equal(in_ranges(values, starts, ends), values[ranges(starts, ends)], strict=True)


def test_looking_among_sorted_values_is_numpys_isin(seed):
    random = np.random.default_rng(seed)
    values, ordered = random.integers(0, 12, 30), np.sort(random.integers(0, 12, seed))
    assert (in_sorted(values, ordered) == np.isin(values, ordered)).all()


def test_strings_are_numbered_in_the_order_of_their_first_appearance(seed):
    strings = np.random.default_rng(seed).choice(["", "a", "ab", "b", "é", "e\u0301", "\ud800"], 4 * seed).tolist()
    distinct, places = numbered(strings)
    assert distinct == list(dict.fromkeys(strings))
    assert [distinct[place] for place in places] == strings
