"""Fit what `quillprint rolling` uses when it has no known texts, on texts spliced from one writer's works or several's.

uv run python -m scripts.changes_of_hand CORPORA HELD_OUT

Each text is scored by a population model that has not seen its writers. It prints how the fit does on those texts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from quillprint.models.numeric.kernel import Array
from quillprint.models.numeric.logit import logistic
from quillprint.models.numeric.network import joined
from quillprint.models.population.features import Pieces
from quillprint.models.population.model import Population
from quillprint.models.preprocessing.tokens import Tokens
from quillprint.models.questions.rolling.changes import APART, FITTED, SHORTEST_RUN, Detector, boundary_inputs, peaks
from quillprint.models.questions.rolling.no_candidates import FEWEST_WORDS, windows_of

from .pools import Writer
from .simulation import Pools, fit_log_odds, simulate_and_fit

PLOTS = {"A": 10, "AB": 7, "ABA": 1.5, "ABC": 1.5}
"""How often each order of writers is drawn."""
FALSE_ALARMS = 0.03
"""The share of one writer's texts that may show a change. Pools that are left out of the fit show about twice that."""
NEAR_WORDS = 250
_AT_THE_CHANGE_WORDS = 90


@dataclass(frozen=True)
class Case:
    pool: str
    plot: str
    population: Population
    windows: Pieces
    joins: Array
    """The windows at which the writer changes."""
    inputs: dict[str, Array]
    distances: Array
    """From each boundary to the nearest change of writer, in words."""


def passages(writer: Writer, count: int, words: int, draw: Random, *, several_works: bool) -> list[str]:
    """From works of their own where there are enough. Each runs on through a work, and then into the next."""
    start = draw.randrange(len(writer.works))
    works = writer.works[start:] + writer.works[:start]
    most = max(words // draw.choice([2, 2, 3, 4]), 1) if several_works else words
    texts: list[str] = []
    for work in works:
        first, held = draw.randrange(len(work)), 0
        for text in work[first:] + work[:first]:
            if held < max(most, words * count // len(works)):
                texts.append(text)
                held += len(text.split())
    ends = np.cumsum([len(text.split()) for text in texts])
    parts = (ends - 1) // min(words, ends[-1] // count + 1)
    return ["\n\n".join(text for text, at in zip(texts, parts, strict=True) if at == part) for part in range(count)]


def simulate(population: Population, pools: Pools, count: int, draw: Random) -> Iterator[Case]:
    weights = [3 if len(writers) > 100 else 1 for writers in pools.values()]
    for pool in draw.choices(list(pools), weights, k=count):
        plot, writers = draw.choices(list(PLOTS), list(PLOTS.values()))[0], pools[pool]
        if plot == "A":  # The hard case is one writer's several works.
            writers = [writer for writer in writers if len(writer.works) > 1]
        if len(writers) < len(set(plot)):
            continue
        written = {}
        for letter, writer in zip(sorted(set(plot)), draw.sample(writers, len(set(plot))), strict=True):
            words = draw.choice([600, 1100, 1100, 1500, 1500, 2200, 3000, 6000]) * (2 if plot == "A" else 1)
            several_works = plot == "A" or draw.random() < 0.4
            written[letter] = passages(writer, plot.count(letter), words, draw, several_works=several_works)
        parts = Tokens.read(written[letter].pop() for letter in plot)
        if parts.word_counts.sum() < FEWEST_WORDS or parts.word_counts.min() < 400:
            continue
        windows = windows_of(replace(parts, bounds=parts.bounds[[0, -1]]))
        places = np.cumsum(parts.is_word)[windows.firsts]
        gaps = np.abs(places[:, None] - np.cumsum(parts.word_counts)[:-1])
        distances = gaps.min(axis=1, initial=10**6)[SHORTEST_RUN : 1 - SHORTEST_RUN]
        inputs = boundary_inputs(windows, population)
        yield Case(pool, plot, population, windows, gaps.argmin(axis=0), inputs, distances)


def regression(features: Sequence[Sequence[float]], truths: Sequence[bool]) -> tuple[float, ...]:
    fit = LogisticRegression(C=100).fit(features, truths)
    return tuple(np.append(fit.intercept_, fit.coef_).round(4).tolist())


def outcomes(detector: Detector, cases: Sequence[Case]) -> str:
    changes = [(case, detector.changes(detector.odds(case.inputs))) for case in cases]
    found = [(case.distances[at] <= NEAR_WORDS).any() for case, at in changes if case.plot == "AB"]
    alarms = [len(at) > 0 for case, at in changes if case.plot == "A"]
    return f"found {sum(found)} of {len(found)}, false alarms {sum(alarms)} of {len(alarms)}"


def same_hand_cut(detector: Detector, cases: Sequence[Case]) -> float:
    """The cut that best tells a writer who comes back from a third writer."""
    differences, returns = [], []
    for case in cases:
        first, _, last = np.split(np.arange(len(case.windows.texts)), case.joins)
        if min(len(first), len(last)) >= SHORTEST_RUN:
            differences.append(detector.difference(case.windows, first, last, case.population))
            returns.append(case.plot == "ABA")
    right = {cut: np.mean((np.array(differences) < cut) == returns) for cut in np.arange(0.05, 0.8, 0.05).round(2)}
    print(f"a returning hand is told from a third in {max(right.values()):.0%} of {len(returns)} texts")
    return float(max(right, key=right.__getitem__))


def fit(cases: Sequence[Case]) -> Detector:
    distances = np.concatenate([case.distances for case in cases])
    clear = (distances <= _AT_THE_CHANGE_WORDS) | (distances > NEAR_WORDS - 50)
    inputs = {name: values[clear] for name, values in joined([case.inputs for case in cases]).items()}
    network = fit_log_odds(inputs, distances[clear] <= _AT_THE_CHANGE_WORDS, np.ones(clear.sum()), members=8)
    rows, truths = [], []
    for case in cases:
        scores = network(case.inputs)[:, 0]
        rows += [(scores[at], np.log(len(scores) + APART)) for at in peaks(scores)]
        truths += list(case.distances[peaks(scores)] <= NEAR_WORDS)
    detector = Detector(network, regression(rows, truths), cut=1, steady=(0, 0), same_hand=0)

    highest = np.array([detector.odds(case.inputs).max() for case in cases])
    alone = np.array([case.plot == "A" for case in cases])
    cut = round(float(logistic(np.quantile(highest[alone], 1 - FALSE_ALARMS))), 3)
    quiet = logistic(highest) < cut
    detector = replace(detector, cut=cut, steady=regression(highest[quiet, None], alone[quiet]))
    detector = replace(detector, same_hand=same_hand_cut(detector, [case for case in cases if len(case.plot) == 3]))
    print(f"cut {cut}: {outcomes(detector, cases)}")
    for pool in sorted({case.pool for case in cases}):
        print(pool, outcomes(detector, [case for case in cases if case.pool == pool]))
    return detector


if __name__ == "__main__":
    simulate_and_fit(__doc__, simulate, fit, FITTED, cases=6000)
