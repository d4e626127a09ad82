"""Fit the probabilities and the cuts of `quillprint group` on simulated piles of texts.

uv run python -m scripts.grouping CORPORA HELD_OUT

Each pile is scored by a population model that has not seen its writers. It prints how the fit does on those piles.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np
from scipy.spatial.distance import squareform

from quillprint.models.numeric.kernel import Array
from quillprint.models.numeric.network import joined
from quillprint.models.options import Options
from quillprint.models.population.model import Population
from quillprint.models.questions.grouping.accounts import Accounts
from quillprint.models.questions.grouping.links import FITTED, Linking, Pile, clusters_at, crowding
from quillprint.models.questions.likeness import Likeness
from quillprint.models.texts import QuestionedText

from .pools import Writer, sample
from .simulation import Pools, fit_log_odds, simulate_and_fit

SHAPES = {"strangers": 3, "twins": 5, "crowd": 3, "one writer": 0.3}
"""How often each is drawn. In `twins` some writers have two accounts or three; in a `crowd`, a few have many."""
DIALECTS = {"sms-en": 0.6, "mail-en": 0.4, "blogs-en": 0.2}
"""The share of piles in which some strangers share a dialect. Dialects show only where no editor has been."""
LINKS_RIGHT, STRANGERS_LINKED = 0.85, 0.2
"""The least share of links that must be right, and the most piles of strangers that may show one."""
SHORT_STRANGERS_LINKED = 0.5
"""Short texts hardly show whether they are a crowd. Their groups are worded as tentative."""
_FAIR_ACCOUNTS, _FAIR_WORDS = 8, 400
_STRANGERS_KEPT = 400
_DIALECT_WORDS = (
    *("u", "ur", "r", "n", "y", "k", "b", "d", "da", "de", "dat", "dis", "den", "wat", "wif", "abt", "cos", "pls"),
    *("la", "lah", "lor", "leh", "ya", "yo", "wanna", "gonna", "aye", "nae"),
)
_CUTS = np.arange(0.15, 0.81, 0.025).round(3)


@dataclass(frozen=True)
class Case:
    pool: str
    shape: str
    is_mixed: bool
    """Some strangers from another pool are among them."""
    has_dialect: bool
    pile: Pile
    writers: Array

    @property
    def same(self) -> Array:
        return squareform(self.writers[:, None] == self.writers, checks=False)


def accounts_of(writer: Writer, count: int, words: int, draw: Random, *, apart: bool) -> list[str]:
    """Each from works of its own. Unless they must be `apart`, a writer with too few works is divided by text."""
    works = writer.texts()
    if len(works) < count and not apart:
        works = [[text] for work in works for text in work]
    count = min(count, len(works))
    shares = [works[part * len(works) // count : (part + 1) * len(works) // count] for part in range(count)]
    wanted = [round(words * draw.uniform(0.7, 1.4)) for _ in shares]
    texts = ["\n\n".join(text.text for text in sample(*each, draw)) for each in zip(shares, wanted, strict=True)]
    return [" ".join(text.split(" ")[:size]) for text, size in zip(texts, wanted, strict=True)]


def draw_pile(pools: Pools, pool: str, shape: str, draw: Random, size: int, *, is_mixed: bool) -> list[QuestionedText]:
    """A text's `author` is its true writer."""
    is_short = not size and draw.random() < (0.65 if shape == "crowd" else 0.12)
    words = draw.choice([50, 70, 100, 150] if is_short else [250, 500, 1000, 1000, 1000, 2500][: 4 if size else 6])
    size = size or draw.choice([2, 3, 4, 6, 9, 12, 12, 16, 16, 16, 24, 40])
    # A pile's size and cast must not tell the network how many links it has, or it learns a prior for each pool.
    writers = sorted(draw.sample(pools[pool], len(pools[pool])), key=lambda writer: len(writer.works) < 2)
    share = draw.choice([0.15, 0.35, 0.5, 0.5, 0.7])
    size = min(size, len(writers), round(sum(len(writer.works) > 1 for writer in writers) / share))
    if shape == "twins":
        doubled = max(1, round(size * share))
        counts = [draw.choice([2, 2, 2, 2, 3]) for _ in range(doubled)] + [1] * (size - doubled)
    elif shape == "crowd":
        counts = [draw.choice([1, 2, 3, 3, 4, 5, 6, 8]) for _ in range(draw.randint(2, 9))]
    else:
        counts = [1] * size if shape == "strangers" else [draw.choice([2, 2, 2, 2, 3, 4, 6, 10])]
    cast = list(zip(writers, counts, strict=False))
    if is_mixed:  # Strangers who stand out together, mostly by their genre and sometimes by their language.
        names = [name for name in pools if name != pool]
        other = pools[draw.choices(names, [1 + 9 * (name[-2:] == pool[-2:]) for name in names])[0]]
        cast += [(writer, 1) for writer in draw.sample(other, min(len(other), draw.randint(1, 2 + len(cast) // 2)))]
    is_uneven = draw.random() < 0.25
    return [
        QuestionedText("", text, str(number))
        for number, (writer, count) in enumerate(cast)
        for text in accounts_of(
            writer, count, round(words * 3 ** draw.uniform(-is_uneven, is_uneven)), draw, apart=not is_short
        )
    ]


def in_dialects(texts: list[QuestionedText], draw: Random) -> list[QuestionedText]:
    """One or two sets of strangers each get a dialect: their own forms of some common words, and a few particles.

    Each speaker has most of a dialect's features, and keeps to them in all their accounts.
    """
    word = re.compile(r"\b[^\W\d_]+\b")
    common = [each for each, _ in Counter(word.findall(" ".join(text.text for text in texts))).most_common(150)]
    writers, speech = sorted({text.author for text in texts}), {}
    for _ in range(draw.randint(1, 2)):
        features = {
            each: draw.choice([draw.choice(_DIALECT_WORDS), f"{each} {draw.choice(_DIALECT_WORDS)}"])
            for each in draw.sample(common, min(len(common), draw.choice([15, 30, 60])))
        }
        for writer in draw.sample(writers, min(len(writers), draw.choice([2, 2, 3, 4]))):
            speech[writer] = {each: form for each, form in features.items() if draw.random() < 0.9}

    def spoken(text: QuestionedText) -> QuestionedText:
        forms = speech.get(text.author, {})
        return replace(text, text=word.sub(lambda found: forms.get(found[0], found[0]), text.text)) if forms else text

    return list(map(spoken, texts))


def simulate(population: Population, pools: Pools, count: int, draw: Random) -> Iterator[Case]:
    weights = [3 if len(writers) > 100 or pool in DIALECTS else 1 for pool, writers in pools.items()]
    plans = [
        (draw.choices(list(pools), weights)[0], draw.choices(list(SHAPES), list(SHAPES.values()))[0], 0)
        for _ in range(count)
    ]
    largest = max(pools, key=lambda pool: len(pools[pool]))
    plans += [
        (largest, shape, size) for size in (80, 80, 200, 600) for shape in ("strangers", "twins") if 4 * size <= count
    ]
    for pool, shape, size in plans:
        is_mixed = draw.random() < 0.1
        texts = draw_pile(pools, pool, shape, draw, size, is_mixed=is_mixed)
        if has_dialect := draw.random() < DIALECTS.get(pool, 0):
            texts = in_dialects(texts, draw)
        if len(texts) > 1 and len((accounts := Accounts.read(texts, Options(separately=True))).usable) > 1:
            writers = np.array([text.author for text in texts])[accounts.usable]
            yield Case(pool, shape, is_mixed, has_dialect, Pile.of(Likeness.of(accounts.pieces, population)), writers)


def examples(cases: Sequence[Case]) -> tuple[dict[str, Array], Array, Array]:
    """Inputs, truths and weights. In a large pile, the likeliest strangers and a sample of the rest stand for all."""
    random, rows = np.random.default_rng(0), []
    for case in cases:
        same, (ones, others) = case.same, np.triu_indices(len(case.writers), 1)
        ranks = np.argsort(np.argsort(-case.pile.z_scores[-1][ones, others]))
        chances = np.where(same, 1, np.minimum(1, (_STRANGERS_KEPT / 8 + len(case.writers)) / (1 + ranks)))
        kept = random.random(len(same)) < chances
        weights = 1 / chances[kept] / len(case.writers) ** 0.7  # So that the large piles do not decide everything.
        rows.append((case.pile.inputs(ones[kept], others[kept]), same[kept], weights))
    inputs, truths, weights = zip(*rows, strict=True)
    return joined(inputs), np.concatenate(truths), np.concatenate(weights)


def at_each_cut(case: Case, probabilities: Array) -> Array:
    """For each of _CUTS: the links made, those of them that are right, the true links, and the B-cubed F."""
    clusters = np.array([clusters_at(probabilities, cut) for cut in _CUTS])
    linked, same = clusters[:, :, None] == clusters[:, None], case.writers[:, None] == case.writers
    made, right, true = linked.sum(axis=2), (linked & same).sum(axis=2), np.tile(same.sum(axis=1), (len(_CUTS), 1))
    precision, recall = (right / made).mean(axis=1), (right / true).mean(axis=1)
    links = [(each - 1).sum(axis=1) / 2 for each in (made, right, true)]
    return np.column_stack([*links, 2 * precision * recall / (precision + recall)])


def fit(cases: Sequence[Case]) -> Linking:
    """The cuts that do best on crowds and twins, among those that keep within the limits on piles of one kind."""
    network = fit_log_odds(*examples(cases), members=3)
    cases = [
        case for case in cases if _FAIR_ACCOUNTS <= len(case.writers) < 80 and not (case.is_mixed or case.has_dialect)
    ]
    probabilities = [Linking(network, 1, 1, 1).probabilities(case.pile) for case in cases]
    table = np.array(list(map(at_each_cut, cases, probabilities)))
    expected = np.array([crowding(case.pile, own) for case, own in zip(cases, probabilities, strict=True)])
    shapes, pools = np.array([(case.shape, case.pool) for case in cases]).T
    is_long = np.array([np.median(case.pile.likeness.words) >= _FAIR_WORDS for case in cases])

    is_short = expected > 0

    def outcomes(linking: Linking, chosen: Array) -> dict[str, float]:
        nearest = np.abs(linking.cut(expected)[:, None] - _CUTS).argmin(axis=1)
        made, right, true, bcubed = table[np.arange(len(cases)), nearest].T
        twins, strangers, crowds = (chosen & (shapes == shape) for shape in ("twins", "strangers", "crowd"))
        linked = twins & is_long & (made > 0)
        found = {
            "right": (right[linked] / made[linked]).sum() / max(linked.sum(), 1),
            "found": right[twins & is_long].sum() / max(true[twins & is_long].sum(), 1),
            "strangers": np.count_nonzero(made[strangers & is_long]) / max(np.sum(strangers & is_long), 1),
            "short strangers": np.count_nonzero(made[strangers & is_short]) / max(np.sum(strangers & is_short), 1),
            "crowds": bcubed[crowds].sum() / max(crowds.sum(), 1),
        }
        return {name: round(float(value), 3) for name, value in found.items()}

    def merit(linking: Linking) -> tuple[float, float]:
        found = outcomes(linking, np.ones(len(cases), bool))
        shortfall = max(
            LINKS_RIGHT - found["right"],
            found["strangers"] - STRANGERS_LINKED,
            found["short strangers"] - SHORT_STRANGERS_LINKED,
            0,
        )
        return -shortfall, found["crowds"] + found["found"]

    grid = product(_CUTS[_CUTS >= 0.5].tolist(), _CUTS[_CUTS <= 0.5].tolist(), [0.75, 1, 1.25, 1.5, 1.75, 2, 2.5])
    best = max((Linking(network, *cuts) for cuts in grid), key=merit)
    print(f"cuts {best.sparse_cut} and {best.crowded_cut} from {best.crowded_from}", outcomes(best, pools != ""))
    for pool in np.unique(pools):
        print(pool, outcomes(best, pools == pool))
    return best


if __name__ == "__main__":
    simulate_and_fit(__doc__, simulate, fit, FITTED, cases=3000)
