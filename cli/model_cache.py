"""`--cache DIR`: a trained model as a folder of plain arrays, which loading maps into memory."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

_INDEX = "arrays.json"


def load(folder: Path) -> dict[str, np.ndarray] | None:
    """None if the model is not there, or not whole."""
    try:
        names = json.loads((folder / _INDEX).read_bytes())
        # Copy-on-write, because compiled code would have to be compiled again for read-only arrays.
        return {name: np.asarray(np.load(folder / f"{at}.npy", mmap_mode="c")) for at, name in enumerate(names)}
    except (OSError, ValueError, EOFError):
        return None


def save(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """The folder appears whole or not at all, and only its owner can read it: it holds the known texts."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".quillprint-", dir=folder.parent) as draft:
        for at, array in enumerate(arrays.values()):
            with Path(draft, f"{at}.npy").open("wb") as file:
                np.save(file, array, allow_pickle=False)
                file.flush()
                os.fsync(file.fileno())
        Path(draft, _INDEX).write_text(json.dumps(list(arrays)), encoding="ascii")
        if load(folder) is None:  # Otherwise another run has saved the same model meanwhile.
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                Path(draft).rename(folder)
