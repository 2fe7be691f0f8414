"""The training process. It reports as lines of JSON, and ends when its input closes."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

import orjson

from wslabel.corpus.build import build_shard
from wslabel.corpus.excerpts import without_texts
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.extractor import train
from wslabel.formats import write_documents
from wslabel.model.progress import watching
from wslabel.output import check_folder, replace_folder
from wslabel.patterns import Corpus, read
from wslabel.workbench.bench import Workbench
from wslabel.workbench.faults import log_fault
from wslabel.workbench.mark_votes import with_marks
from wslabel.workbench.run import SUMMARY, Run
from wslabel.workbench.settings import Settings

_REVIEWED_TOKENS = 50_000

Report = Callable[..., object]


def train_and_predict(bench: Workbench, learn_from_gold: bool, report: Report) -> None:
    settings, rules, fingerprint = bench.settings, bench.book.rules(), bench.book.fingerprint()
    check_folder(bench.run.folder, SUMMARY)
    taught, held_out = _split_gold(bench) if learn_from_gold else ([], bench.gold.unused())
    bench.texts.having(rules.layers)
    corpus = with_marks(bench.texts, bench.voting, bench.marks.in_corpus())
    if held_out:
        # The model must not meet the scored texts, even with only the rules' labels.
        rest = without_texts(corpus, [document.text for document in held_out], rules.layers)
        corpus = read(rest, pipeline=corpus.pipeline)
    report(stage="Loading the model")
    with watching(lambda title, share, seconds: report(stage=title, share=share, seconds=seconds)):
        extractor = train(
            corpus, rules, gold=taught or None, model=settings.model, epochs=settings.epochs
        )

    with _stage(report, "Scoring on the gold"):
        predictions = extractor.predict_sides(bench.gold.as_corpus(held_out))
    with _stage(report, "Looking for what the rules miss"):
        sample = Corpus([build_shard([*_sample(bench)], corpus.pipeline)])  # one shard, one bar
        findings = extractor.predict(sample, "model")

    with _stage(report, "Saving"), replace_folder(bench.run.folder, SUMMARY) as folder:
        run = Run(folder)
        extractor.save(run.extractor)
        for side, file in run.predictions.items():
            write_documents(predictions[side], file.path)
        write_documents((replace(d, tokens=None) for d in findings), run.findings.path)
        taught_ids = [document.id for document in taught]
        run.summary.write({"finished": time.time(), "rules": fingerprint, "taught": taught_ids})


def _stage(report: Report, stage: str) -> AbstractContextManager[None]:
    report(stage=stage)
    return watching(lambda _, share, seconds: report(stage=stage, share=share, seconds=seconds))


def _split_gold(bench: Workbench) -> tuple[list[Document], list[Document]]:
    """Every other unused document is held out. The used ones could not be scored on anyway."""
    gold, candidates = bench.gold.documents(), bench.gold.unused()[::2]
    held_texts = {document.text for document in candidates}
    return [document for document in gold if document.text not in held_texts], candidates


def _sample(bench: Workbench) -> Iterator[Document]:
    tokens = 0
    for stretch in bench.annotation.passages():
        if (tokens := tokens + stretch.end - stretch.first) > _REVIEWED_TOKENS:
            return
        yield stretch.document()


class _Warnings(logging.Handler):
    def __init__(self, report: Report) -> None:
        super().__init__(logging.WARNING)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        self._report(notice=record.getMessage())


def _leave_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    events = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a Python rule may print

    def report(**event: object) -> None:
        events.write(orjson.dumps(event) + b"\n")

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # lets a half-written folder be removed
    threading.Thread(target=_leave_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # the page comes first
    logger.addHandler(_Warnings(report))
    try:
        train_and_predict(Workbench(Settings.from_json(sys.argv[1])), sys.argv[2] == "True", report)
        report(state="finished")
    except (WslabelError, OSError) as error:
        report(state="failed", error=str(error))
    except Exception as error:
        report(state="failed", error=log_fault(error))


if __name__ == "__main__":
    main()
