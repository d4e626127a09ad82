"""The known texts as passages, and which of them are held out together."""

import numpy as np

from .corpus import Corpus
from .features.batch import Known
from .numeric.kernel import Array, bounds_of, owners, ranges
from .options import Options
from .reading import Reader
from .text.passages import cut
from .text.tokens import Tokens

import os

FOLDS = 5
_PASSAGES_AN_AUTHOR = int(
    os.environ.get("CAP", 160)
)  # Past some 80,000 words, more of the same books adds time and no accuracy.
_SNIPPETS = 1500
_SNIPPET_TOKENS = 8, 300


def known_passages(corpus: Corpus, reader: Reader, tokens: Tokens, options: Options) -> Known:
    bounds, firsts = cut(tokens.bounds)
    texts = owners(firsts)
    passages = _thinned(firsts, corpus.labels)
    starts, ends, texts = bounds[passages], bounds[passages + 1], texts[passages]
    folds = _folds(corpus.labels[texts], corpus.works[texts])
    parents, snippet_starts, snippet_ends = _snippets(starts, ends, folds, reader.messages)
    rows = np.concatenate([np.arange(len(passages)), parents])
    starts, ends, texts = np.append(starts, snippet_starts), np.append(ends, snippet_ends), texts[rows]
    return Known(
        tokens.select(ranges(starts, ends), bounds_of(ends - starts)),
        reader.language,
        {},
        size=len(passages),
        authors=len(corpus.authors),
        labels=corpus.labels[texts],
        texts=texts,
        works=corpus.works[texts],
        folds=folds[rows],
        messages=reader.messages,
        options=options,
    )


def _thinned(firsts: Array, labels: Array) -> Array:
    """Evenly spaced passages of each text, at least one."""
    pieces = np.diff(firsts)
    share = np.minimum(1, _PASSAGES_AN_AUTHOR / np.bincount(labels, pieces))[labels]
    kept = np.ceil(pieces * share).astype(np.int64)
    text = owners(bounds_of(kept))
    place = np.arange(len(text)) - bounds_of(kept)[text]
    return firsts[text] + (2 * place + 1) * pieces[text] // (2 * kept[text])


def _folds(labels: Array, works: Array) -> Array:
    """Keeps a work's passages together, as they share its subject, and holds out an equal share of every author.

    An author's only work is cut into consecutive stretches instead, and an only passage is never held out.
    """
    own_rows = [np.flatnonzero(labels == author) for author in np.unique(labels)]
    own_works = [np.unique(works[rows], return_inverse=True)[1] for rows in own_rows]
    several = [work.max() + 1 for work in own_works if work.max()]
    count = int(min(FOLDS, np.median(several))) if several else FOLDS
    folds = np.full(len(labels), -1)
    for author, (rows, work) in enumerate(zip(own_rows, own_works, strict=True)):
        if work.max():
            ranks = np.argsort(np.argsort(-np.bincount(work), kind="stable"))
            folds[rows] = (ranks[work] + author) % count
        elif len(rows) > 1:
            folds[rows] = (np.arange(len(rows)) * min(count, len(rows)) // len(rows) + author) % count
    return folds


def _snippets(starts: Array, ends: Array, folds: Array, messages: bool) -> tuple[Array, Array, Array]:
    """Short stretches of held-out passages, from which to learn what little text is worth. Messages are their own."""
    random = np.random.default_rng(0)
    eligible = np.flatnonzero(folds >= 0)
    wanted = 0 if messages else min(_SNIPPETS, 4 * len(eligible))
    parents = np.sort(np.resize(random.permutation(eligible), wanted))
    sizes = np.exp(random.uniform(*np.log(_SNIPPET_TOKENS), wanted)).astype(np.int64)
    sizes = np.minimum(sizes, (ends - starts)[parents])
    firsts = random.integers(starts[parents], ends[parents] - sizes, endpoint=True)
    return parents, firsts, firsts + sizes
