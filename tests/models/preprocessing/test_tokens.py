import numpy as np
import pytest

from quillprint.models.preprocessing.tokens import Tokens


@pytest.mark.parametrize("seed", range(6))
def test_the_tokens_that_are_kept_keep_their_characters_and_their_texts(seed):
    tokens = Tokens.read(["One, two and  three.", "", "Four\nfive", "six"]).narrowed()
    kept = np.random.default_rng(seed).random(len(tokens.ids)) < seed / 5
    fewer = tokens.keeping(kept)
    for text in range(len(tokens)):
        own = [token for token in range(*tokens.bounds[text : text + 2]) if kept[token]]
        assert [fewer.string(n, n + 1) for n in range(*fewer.bounds[text : text + 2])] == [
            tokens.string(n, n + 1) for n in own
        ]
    assert (fewer.origins == tokens.origins[kept]).all()
