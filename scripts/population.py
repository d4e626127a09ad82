"""Train the population model from pools of writers.

uv run python -m scripts.population CORPORA                      # the model that ships
uv run python -m scripts.population CORPORA --held-out WORK      # those that the calibration is fitted with
uv run python -m scripts.population CORPORA --without blogs-en --add my-writers --output mine.npz
"""

import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from quillprint.models.key import SHIPPED_POPULATION
from quillprint.models.population.training import Recipe, train
from quillprint.service.readers import read_known

from .pools import LEFT_OUT, Writer, training_pools, writers_of


def write(pools: dict[str, list[Writer]], path: Path) -> None:
    print(f"{path}: {', '.join(f'{name} ({len(writers):,})' for name, writers in pools.items())}", flush=True)
    with threadpool_limits(1):
        model = train({name: [writer.works for writer in writers] for name, writers in pools.items()}, Recipe())
    with path.open("wb") as file:
        np.savez(file, **model.to_arrays())


def held_out(pools: dict[str, list[Writer]]) -> dict[str, dict[str, list[Writer]]]:
    """Two models that each lack half the writers of every pool, and two that lack whole pools as well."""
    halves = [
        {name: [writer for writer in writers if writer.half == half] for name, writers in pools.items()}
        for half in (0, 1)
    ]
    lacking = {
        model: {name: writers for name, writers in half.items() if name not in left_out}
        for (model, left_out), half in zip(LEFT_OUT.items(), halves, strict=True)
    }
    return {"half-0": halves[0], "half-1": halves[1], **lacking}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="?", help="the folder of corpora")
    parser.add_argument("--without", nargs="+", default=[], metavar="POOL", help="leave these pools out")
    parser.add_argument(
        "--add", nargs="+", default=[], metavar="PATH", help="your own writers, filed as known texts are; a pool each"
    )
    parser.add_argument("--output", type=Path, help="where to write the model; by default over the shipped one")
    parser.add_argument(
        "--held-out", type=Path, metavar="WORK", help="write the held-out models to this folder instead"
    )
    given = parser.parse_args()
    pools = training_pools(given.corpora) if given.corpora else {}
    if unknown := set(given.without) - set(pools):
        parser.error(f"there is no pool {', '.join(sorted(unknown))}; choose from {', '.join(pools)}")
    if (given.without or given.add) and not (given.output or given.held_out):
        parser.error("name a file for your model with --output")
    pools = {name: writers for name, writers in pools.items() if name not in given.without}
    for number, path in enumerate(given.add, 1):
        rows = ({"author": text.author, "text": text.text, "work": text.work} for text in read_known([path]))
        pools[f"own-{number}"] = writers_of(rows)
    if not pools:
        parser.error("give a folder of corpora, or your own writers with --add")
    if not given.held_out:
        return write(pools, given.output or SHIPPED_POPULATION)
    given.held_out.mkdir(exist_ok=True)
    for name, kept in held_out(pools).items():
        write(kept, given.held_out / f"{name}.npz")


if __name__ == "__main__":
    main()
