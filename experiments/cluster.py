"""`label` on 120,000 letter-sized documents: with and without Dask, and one worker against two."""

import filecmp
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, cycle, islice
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import psutil
from distributed import Client, LocalCluster

import wslabel
from experiments.data import wikipedia_files
from wslabel.formats import read_documents
from wslabel.rules.packs import SHIPPED

LETTERS, LETTER_CHARACTERS = 120_000, 3_000  # about 500 words


def letters(count: int) -> Iterator[dict[str, str]]:
    """Each is a demo letter, so that the rules fire, filled up with Wikipedia's varied words."""
    openings = cycle([d.text for d in read_documents(SHIPPED / "data/letters/train.jsonl")])
    articles = chain.from_iterable(map(read_documents, wikipedia_files()))
    prose = "\n".join(article.text for article in articles)
    starts = cycle(range(0, len(prose) - LETTER_CHARACTERS, LETTER_CHARACTERS))
    for opening, start in islice(zip(openings, starts), count):
        yield {"text": f"{opening}\n\n{prose[start : start + LETTER_CHARACTERS - len(opening)]}"}


def measure(title: str, *arguments: object) -> None:
    """Memory is that of the largest process, be it the command's or the cluster's."""
    began, peak, own_seconds = time.perf_counter(), 0, 0.0
    command = psutil.Popen([sys.executable, "-m", "wslabel", *map(str, arguments)], stdout=DEVNULL)
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            processes = psutil.Process().children(recursive=True)
            peak = max(peak, *(process.memory_info().rss for process in processes))
            own_seconds = sum(command.cpu_times()[:2])
        time.sleep(0.2)
    assert command.returncode == 0
    print(
        f"{title}: {time.perf_counter() - began:.1f} s, of which the command's own process used "
        f"{own_seconds:.1f} s of CPU; largest process {peak / 1e6:.0f} MB",
        flush=True,
    )


def compare(scratch: Path, count: int, worker_counts: list[int]) -> None:
    """The workers have run a small job before, as those of a cluster have."""
    wslabel.write(letters(count), texts := scratch / "letters.jsonl")
    job = "label", texts, "--rules", "letters", "-o"
    measure(f"{count:,} letters without Dask", *job, here := scratch / "local.jsonl")
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback) as cluster,
        Client(cluster) as client,
    ):
        client.run(lambda: len(wslabel.label(["I recommend her."], "letters")))
        for workers in worker_counts:
            cluster.scale(workers)
            while len(client.nthreads()) > workers:
                time.sleep(0.1)
            there = scratch / "dask.jsonl"
            measure(f"Workers: {workers}", *job, there, "--scheduler", cluster.scheduler_address)
            assert filecmp.cmp(here, there, shallow=False)


if __name__ == "__main__":
    steps = {"whole": (LETTERS, [2]), "tenth": (LETTERS // 10, [2, 1])}
    for step in sys.argv[1:] or steps:
        with TemporaryDirectory() as folder:
            compare(Path(folder), *steps[step])
