"""What a job costs each part of a deployment on PostgreSQL, and what a worker's restart costs. Uses C50."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from corpora import as_known, as_questioned, parser, print_table, read

from quillprint.service.client import Client

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from stack import PostgreSQL, Process, Redis, Stack, Web, Worker


def cpu_seconds(part: Process) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in [psutil.Process(part.process.pid), *part.descendants()])


def main() -> None:
    corpora = parser(__doc__).parse_args().corpora
    texts = as_questioned(read(corpora, "c50", "questioned"))
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack:
        database, redis = (stack.start(kind).wait_until_ready() for kind in (PostgreSQL, Redis))
        shared = {"database_url": database.new_database(), "redis_url": redis.url}
        web, worker = (stack.start(kind, threads=1, **shared).wait_until_ready() for kind in (Web, Worker))
        parts, client = {"Worker": worker, "Web": web, "PostgreSQL": database, "Redis": redis}, Client(web.url)

        def job(asked: list) -> None:
            client.wait(client.submit("c50", asked).id)

        def cost(name: str, count: int, work: Callable[[], object]) -> list[object]:
            before = list(map(cpu_seconds, parts.values()))
            work()
            after = map(cpu_seconds, parts.values())
            return [name, *(f"{1000 * (end - start) / count:.3g}" for start, end in zip(before, after, strict=True))]

        client.add_texts("c50", as_known(read(corpora, "c50")))
        job(texts)
        rows = [
            cost("A one-text job", 500, lambda: [job([text]) for text in texts[:500]]),
            cost("A text in a batch", 2 * len(texts), lambda: job(2 * texts)),
        ]
        print_table(["CPU milliseconds", *parts], rows)
        worker.stop()
        worker.start()
        worker.wait_until_ready()
        time.sleep(3)  # It loads the engine once it is ready.
        start = time.perf_counter()
        job(texts[:1])
        print(f"\nA restarted worker's first job: {time.perf_counter() - start:.2f} s")
        print(f"Trainings: {web.metric('model_trainings'):.0f}")
        print(f"Redis holds {redis.client.info('memory')['used_memory'] // 2**20} MB")


if __name__ == "__main__":
    main()
