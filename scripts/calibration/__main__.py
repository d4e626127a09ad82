"""Fit the calibration that ships in the package, on simulated cases from the `train` writers.

    uv run python -m scripts.population CORPORA --held-out WORK
    uv run python -m scripts.calibration CORPORA WORK

Scored cases are kept in WORK, so that a second run only fits. Delete WORK/cases when a signal changes.
"""

import argparse
import os
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from quillprint.models.calibration.parameters import FILE, shipped

from ..network import Form
from .drawing import Cases
from .fitting import fit
from .hands import fit_hands
from .scoring import scored_cases
from .validation import validate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("work", type=Path, help="the folder of held-out population models")
    parser.add_argument("--cases", type=int, default=6000, help="how many to draw, beside the hard and large ones")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--validate", action="store_true", help="write nothing, and score pools left out of the fit")
    parser.add_argument("--hidden", type=int, default=Form.hidden, help="the networks' hidden units")
    parser.add_argument("--without", nargs="*", default=[], help="leave out the inputs whose names hold these words")
    given = parser.parse_args()
    os.environ["QUILLPRINT_THREADS"] = "1"
    cases = scored_cases(given.corpora, given.work, given.cases, given.processes)
    form = Form(hidden=given.hidden, without=tuple(given.without))
    print(f"{len(cases):,} cases with {sum(len(case.words) for case in cases):,} questioned texts")
    with threadpool_limits(1):
        if given.validate:
            validate(cases, form)
        else:
            np.savez_compressed(FILE, **fit(cases, form).to_arrays())
            # The hands are found with what has just been written.
            shipped().hands = fit_hands(Cases(given.corpora), given.work)
            np.savez_compressed(FILE, **shipped().to_arrays())


if __name__ == "__main__":
    main()
