import numpy as np
import pytest

from quillprint.models.numeric.keys import MISSING, KeyTable


@pytest.mark.parametrize("seed", range(5))
def test_keys_are_numbered_as_a_dict_would_while_the_table_grows(seed):
    random = np.random.default_rng(seed)
    pool = random.integers(0, 2**64, 12_000, np.uint64)
    pool[:50] <<= np.uint64(32)  # These all want the same slot.
    pool[50:52] = 0, 2**64 - 1
    table, numbers = KeyTable(), {}
    for size in (0, 3, 5000, 0, 9000):
        keys, firsts = random.choice(pool, size), []
        for place, key in enumerate(keys.tolist()):
            if key not in numbers:
                numbers[key] = len(numbers)
                firsts.append(place)
        found, found_firsts = table.add(keys)
        assert found.tolist() == [numbers[key] for key in keys.tolist()]
        assert found_firsts.tolist() == firsts
        assert table.find(pool).tolist() == [numbers.get(key, MISSING) for key in pool.tolist()]
        assert len(table) == len(numbers)
