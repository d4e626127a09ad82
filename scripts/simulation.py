"""What the scripts that fit on texts with no known author share: the writers to draw from, and the classifier."""

import argparse
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from quillprint.models.numeric.classifier import Classifier
from quillprint.models.numeric.kernel import Array
from quillprint.models.population.model import Population

from .pools import LEFT_OUT, Writer, benchmark_pools, read_rows, training_pools, unseen_by, writers_of

Case = TypeVar("Case")
Pools = dict[str, list[Writer]]
_HIDDEN_UNITS = 16
_NETWORKS = 3


def simulate_and_fit(
    description: str | None,
    simulate: Callable[[Population, Pools, int, Random], Iterator[Case]],
    fit: Callable[[Sequence[Case]], Any],
    path: Path,
    cases: int,
) -> None:
    """A script's whole run. `fit` gives a dataclass with a `network`, which is written to `path` as JSON."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("held_out", type=Path, help="the folder that scripts/population.py wrote with --held-out")
    parser.add_argument("--cases", type=int, default=cases, help="how many to simulate")
    given, draw = parser.parse_args(), Random(0)
    with threadpool_limits(1):
        models = list(held_out_pools(given.corpora, given.held_out))
        share = given.cases / sum(len(pools) for _, pools in models)
        found = fit(
            [case for model, pools in models for case in simulate(model, pools, round(share * len(pools)), draw)]
        )
    path.write_text(json.dumps(vars(found) | {"network": found.network.to_json()}) + "\n", encoding="utf-8")


def held_out_pools(corpora: Path, held_out: Path) -> Iterator[tuple[Population, Pools]]:
    """Each held-out population model, with the writers that it has not seen, by pool."""
    learned, unlearned = training_pools(corpora), benchmark_pools(corpora)
    novelists = {"passages-en": _english_novelists(corpora)}
    for model in ("half-0", "half-1", *LEFT_OUT):
        with np.load(held_out / f"{model}.npz") as arrays:
            population = Population.from_arrays(arrays)
        pools = {name: learned[name] for name in LEFT_OUT[model]} if model in LEFT_OUT else learned | unlearned
        unseen = {name: unseen_by(model, name, writers) for name, writers in pools.items()}
        yield population, unseen | novelists


def _english_novelists(corpora: Path) -> list[Writer]:
    """Few novelists in the pools have two books. These all have, and no model learned from them."""
    rows = []
    for row in read_rows(corpora / "novels-en" / "known.jsonl.gz"):
        words = row["text"].split()
        starts = np.linspace(0.05 * len(words), 0.9 * len(words), 10).astype(int)
        rows += [row | {"text": " ".join(words[start : start + 500])} for start in starts]
    return writers_of(rows)


def fit_network(features: Array, truths: Array, weights: Array, passes: int) -> Classifier:
    """The mean of a few networks, which is steadier than any one, written as one wider network."""
    lowest, highest = np.quantile(features, [0.0005, 0.9995], axis=0)
    features = np.clip(features, lowest, highest)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-6
    standard = ((features - mean) / deviation).astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits = [
            MLPClassifier(
                [_HIDDEN_UNITS], alpha=0.1, batch_size=512, learning_rate_init=0.003, max_iter=passes, random_state=seed
            ).fit(standard, truths, sample_weight=weights / weights.mean())
            for seed in range(_NETWORKS)
        ]
    slopes = np.hstack([fit.coefs_[0] for fit in fits]) / deviation[:, None]
    biases = np.concatenate([fit.intercepts_[0] for fit in fits]) - mean @ slopes
    outputs = np.concatenate([fit.coefs_[1][:, 0] for fit in fits]) / _NETWORKS
    return Classifier(lowest, highest, slopes, biases, outputs, np.array(np.mean([fit.intercepts_[1] for fit in fits])))
