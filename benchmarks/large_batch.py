"""One job of 100,000 short texts through `quillprint submit`: is memory flat, and do small jobs still get through?

    python benchmarks/large_batch.py [--texts 100000] [--workers 2] [--known PATH]

The texts are seeded excerpts of the known ones with their words shuffled, so only time and memory mean anything.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median

import psutil

from quillprint.service.client import Client
from quillprint.service.readers import read_known

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from stack import QUILLPRINT, Server, Stack, environment  # noqa: E402

WORDS_A_TEXT = 60


def short_texts(words: list[str]) -> Iterator[str]:
    chance = random.Random(0)
    while True:
        start = chance.randrange(len(words) - WORDS_A_TEXT)
        yield " ".join(chance.sample(words[start : start + WORDS_A_TEXT], WORDS_A_TEXT))


def note_peaks(peaks: Counter[str], client: psutil.Popen, server: Server) -> None:
    """The largest process of each part, in MB."""
    for process in [client, *server.descendants()]:
        with suppress(psutil.Error):
            command = process.cmdline()
            part = next((name for name in ("submit", "web", "worker") if name in command), "other")
            peaks[part] = max(peaks[part], process.memory_info().rss // 10**6)


def run_batch(server: Server, texts: Iterator[str], count: int, folder: Path) -> None:
    batch, results = folder / "batch.jsonl", folder / "results.jsonl"
    with batch.open("w", encoding="ascii") as file:
        file.writelines(json.dumps({"id": f"t{n}", "text": text}) + "\n" for n, text in enumerate(islice(texts, count)))
    command = [*QUILLPRINT, "submit", "--corpus", "known", batch, "--wait", "--output", results]
    client = Client(server.url)
    peaks: Counter[str] = Counter()
    waits = []
    start = time.perf_counter()
    submit = psutil.Popen(command, env=environment(url=server.url), stderr=subprocess.PIPE)
    while submit.poll() is None:
        asked = time.perf_counter()
        client.wait(client.submit("known", next(texts)).id)
        waits.append(time.perf_counter() - asked)
        for _ in range(5):
            note_peaks(peaks, submit, server)
            time.sleep(0.1)
    seconds = time.perf_counter() - start
    if submit.returncode:
        sys.exit(submit.stderr.read().decode())
    with results.open(encoding="ascii") as file:
        if [json.loads(line)["id"] for line in file] != [f"t{n}" for n in range(count)]:
            sys.exit("The results are not the texts', in order.")
    print(
        f"{count:>8,} texts  {seconds:6.1f} s  {count / seconds:6,.0f} a second   "
        f"peak MB: client {peaks['submit']}, web {peaks['web']}, worker {peaks['worker']}   "
        f"{len(waits)} one-text jobs: median {median(waits):.2f} s, slowest {max(waits):.2f} s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--texts", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--known", default=ROOT / "service/pages/demo/known", help="by default the demo corpus")
    arguments = parser.parse_args()
    known = list(read_known([arguments.known], skipped=print))
    texts = short_texts([word for text in known for word in text.text[:5000].split()])
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack:
        server = stack.start(Server, workers=arguments.workers).wait_until_ready()
        client = Client(server.url)
        client.add_texts("known", known)
        client.wait(client.submit("known", islice(texts, 2000)).id)  # Trains, and loads the model into the workers.
        for count in arguments.texts // 10, arguments.texts:
            run_batch(server, texts, count, Path(folder))


if __name__ == "__main__":
    main()
