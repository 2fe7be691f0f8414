"""Each plugin beside what its library's users would write, on one text and on many.

    python -m experiments.plugin_speed [NAME...]

The texts are WikiWars' paragraphs. The rules are those of `skweak_job`: three patterns, and 10,000
company names. Both sides are warm, and get the same `Doc`s where they take any. Times are the
process's CPU time, the least of the repeats.
"""

import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from io import StringIO
from pathlib import Path
from typing import Any

import spacy

import wslabel
from experiments import data
from experiments.skweak_job import PATTERNS

NLP = spacy.blank("en")
NLP.add_pipe("sentencizer")
NAMES = data.company_names(10_000)
RULES = wslabel.load_rules(
    [
        *({"name": n, "label": rule[0], "pattern": rule[1]} for n, rule in PATTERNS.items()),
        {"name": "companies", "label": "ORG", "terms": NAMES, "case_sensitive": True},
    ]
)
Job = Callable[[], Any]


def spacy_component(texts: list[str]) -> tuple[Job, Job]:
    """Against the EntityRuler."""
    docs, (ours, theirs) = [*NLP.pipe(texts)], _components()
    return lambda: [*ours.pipe(docs)], lambda: [*theirs.pipe(docs)]


def skweak_annotators(texts: list[str]) -> tuple[Job, Job]:
    """Against its gazetteer, and function annotators over spaCy's Matcher."""
    from skweak import base, gazetteers, heuristics

    def finder(label: str, _: str, tokens: Any, context: int) -> Any:
        matcher = spacy.matcher.Matcher(NLP.vocab)
        matcher.add(label, [tokens], greedy="LONGEST")
        return lambda doc: ((start + context, end, label) for _, start, end in matcher(doc))

    trie = gazetteers.Trie([name.split() for name in NAMES])
    theirs = base.CombinedAnnotator().add_annotators(
        *(heuristics.FunctionAnnotator(name, finder(*rule)) for name, rule in PATTERNS.items()),
        gazetteers.GazetteerAnnotator("companies", {"ORG": trie}, additional_checks=False),
    )
    ours = base.CombinedAnnotator().add_annotators(*wslabel.plugins.skweak.annotators(RULES))
    docs = [*NLP.pipe(texts)]
    return lambda: [*ours.pipe(docs)], lambda: [*theirs.pipe(docs)]


def snorkel_matrix(texts: list[str], way: str) -> tuple[Job, Job]:
    """Against PandasLFApplier with four string tests; the candidates are given."""
    from snorkel.labeling import LabelingFunction, PandasLFApplier

    votes, names = RULES.apply(texts), set(NAMES)
    rows = wslabel.plugins.snorkel.candidates(votes)
    tests = [
        lambda x: 1 if x.text[-1].isdigit() else -1,
        lambda x: 2 if x.text in names else -1,
        lambda x: 3 if x.left.lower().endswith("president ") else -1,
        lambda x: 4 if x.left.endswith("city of ") else -1,
    ]
    applier = PandasLFApplier([LabelingFunction(str(n), test) for n, test in enumerate(tests)])

    def ours() -> Any:
        if way == "matrix":
            return wslabel.plugins.snorkel.label_matrix(votes)
        functions = wslabel.plugins.snorkel.labeling_functions(votes if way == "votes" else RULES)
        return PandasLFApplier(functions).apply(rows, False)

    return ours, lambda: applier.apply(rows, False)


def dataset(texts: list[str]) -> tuple[Job, Job]:
    """`to_dataset` against spaCy's tokens and tags in `Dataset.from_list`."""
    from datasets import ClassLabel, Dataset, Features, Sequence, Value

    weak, labels = wslabel.label(texts, RULES), ["DATE", "ORG", "PERSON", "PLACE"]
    tags = Sequence(ClassLabel(names=["O", *(f"{p}-{label}" for label in labels for p in "BI")]))

    def theirs() -> Any:
        rows = []
        for doc, document in zip(NLP.pipe(texts), weak):
            spans = [doc.char_span(s.start, s.end, s.label) for s in document.spans]
            doc.ents = [span for span in spans if span]
            for sentence in doc.sents:
                spelled = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else "O" for t in sentence]
                rows.append({"tokens": [token.text for token in sentence], "ner_tags": spelled})
        return Dataset.from_list(rows, Features(tokens=Sequence(Value("string")), ner_tags=tags))

    return lambda: wslabel.plugins.huggingface.to_dataset(weak, labels=labels), theirs


def hmm(texts: list[str]) -> tuple[Job, Job]:
    """`--aggregator hmm` against `HMM.fit_and_aggregate`, on the same votes."""
    from skweak.generative import HMM

    from wslabel.aggregate import fit_aggregator

    parts, docs = RULES.apply(texts).parts, [*NLP.pipe(texts)]
    for annotator in wslabel.plugins.skweak.annotators(RULES):
        docs = [*annotator.pipe(docs)]

    def theirs() -> Any:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return HMM("hmm", ["DATE", "ORG", "PERSON", "PLACE"]).fit_and_aggregate(docs)

    return lambda: [*map(fit_aggregator("hmm", parts), parts)], theirs


def entity_model(texts: list[str]) -> tuple[Job, Job]:
    """`from_model` against transformers' pipeline over the same sentences, 32 at a time."""
    from transformers import pipeline

    name = "dslim/bert-base-NER"
    rules = wslabel.plugins.huggingface.from_model(name)
    theirs = pipeline("token-classification", name, aggregation_strategy="first")
    sentences = [sentence.text for doc in NLP.pipe(texts) for sentence in doc.sents]
    return lambda: rules.apply(texts), lambda: theirs(sentences, batch_size=32)


@cache
def _components() -> tuple[Any, Any]:
    nlp = spacy.blank("en")
    theirs = nlp.add_pipe("entity_ruler", config={"overwrite_ents": True})
    theirs.add_patterns([{"label": "ORG", "pattern": name} for name in NAMES])
    theirs.add_patterns([{"label": rule[0], "pattern": rule[2]} for rule in PATTERNS.values()])
    with tempfile.TemporaryDirectory() as folder:
        RULES.save(path := Path(folder, "rules"))
        ours = nlp.add_pipe("wslabel", config={"path": str(path)})
        ours(nlp.make_doc("The rules are read now."))
    return ours, theirs


# Each comparison, and how many texts are its many.
COMPARISONS = {
    "spacy": (spacy_component, 700),
    "skweak": (skweak_annotators, 700),
    **{f"snorkel-{w}": (partial(snorkel_matrix, way=w), 700) for w in ("matrix", "votes", "rules")},
    "datasets": (dataset, 700),
    "hmm": (hmm, 200),
    "ner": (entity_model, 6),
}


def _milliseconds(job: Job, repeats: int) -> float:
    return 1000 * min(timeit.repeat(job, timer=time.process_time, repeat=repeats, number=1))


def main(names: list[str]) -> None:
    articles = data.load("wikiwars", "train")
    texts = [line for article in articles for line in article.text.split("\n") if len(line) > 300]
    first = next(text for text in texts if len(RULES.apply([text])) > 1)
    print("| Plugin | Texts | Words | wslabel, ms | Peer, ms | Peer / wslabel |")
    for name in names or COMPARISONS:
        prepare, many = COMPARISONS[name]
        for chosen in [[first], texts[:many]]:
            repeats = 1 if name == "ner" else 2 if len(chosen) > 1 else 15
            jobs = prepare(chosen)
            for job in jobs if len(chosen) == 1 else ():
                job()
            ours, theirs = (_milliseconds(job, repeats) for job in jobs)
            size = f"{len(chosen):,} | {sum(len(text.split()) for text in chosen):,}"
            print(
                f"| {name} | {size} | {ours:,.1f} | {theirs:,.1f} | {theirs / ours:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
