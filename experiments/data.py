"""The public data sets that experiments use, fetched by the URLs and hashes in sources.json.

Credit belongs to their makers: WikiWars (Mazur and Dale 2010), LaptopReview (Pontiki et al. 2014),
BC5CDR (J. Li et al. 2016), NCBI disease (Doğan et al. 2014), WikiGold (Balasuriya et al. 2009),
SubstanReview (Guo et al. 2023), SemEval-2010 task 8 (Hendrickx et al. 2010) and Wikipedia's
editors. The labeling functions come from Y. Li et al. 2021, after Safranchik et al. 2020, and for
WikiGold from Zhang et al. 2021.
"""

import gzip
import json
import random
import re
import sys
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pooch

import wslabel
from wslabel.document import Argument, Document, Relation, Span, Vote
from wslabel.errors import WslabelError
from wslabel.formats import read_documents, tokenized_document
from wslabel.spans import TokenSpan, tags_to_spans

WEAK_SETS = ("bc5cdr-weak", "laptopreview-weak", "ncbi-disease-weak", "wikigold-weak")

_HERE = Path(__file__).resolve().parent
_SOURCES = json.loads((_HERE / "sources.json").read_bytes())
_LOCAL_COPIES = _HERE.parent.parent / "shared" / "data"
_WEAK_FILES = {"train": "train", "dev": "valid", "valid": "valid", "test": "test"}
_WIKIWARS_ARTICLES = {"train": slice(0, 16), "test": slice(16, 22)}
_BC5CDR_FILES = {"train": "Training", "dev": "Development", "test": "Test"}
_SEMEVAL_FILES = {"train": "TRAIN_FILE.TXT", "test": "TEST_FILE_FULL.TXT"}


def load(name: str, split: str, *, votes: bool = False) -> list[Document]:
    """A split with its gold spans. `votes` adds the labeling functions of a `*-weak` benchmark."""
    if name == "wikiwars" and split in _WIKIWARS_ARTICLES and not votes:
        articles = _names_under("wikiwars/")[_WIKIWARS_ARTICLES[split]]
        return [_wikiwars_article(fetch(article)) for article in articles]
    if name == "bc5cdr" and split in _BC5CDR_FILES and not votes:
        return list(read_documents(fetch(f"bc5cdr/CDR_{_BC5CDR_FILES[split]}Set.PubTator.txt")))
    if name == "semeval2010-task8" and split in _SEMEVAL_FILES and not votes:
        return _semeval(fetch(f"{name}/{_SEMEVAL_FILES[split]}"))
    if name == "substanreview" and split in ("train", "test") and not votes:
        return _evaluative_claims(fetch(f"{name}/annotation_final/{split}.jsonl"))
    if name in WEAK_SETS and split in _WEAK_FILES:
        return _weak_set(name, _WEAK_FILES[split], votes)
    raise WslabelError(
        f"There is no {split!r} split of {name!r}{' with votes' if votes else ''}. Choose "
        "wikiwars, substanreview or semeval2010-task8 (train, test; no votes), bc5cdr (train, "
        f"dev, test; no votes) or one of {', '.join(WEAK_SETS)} (train, dev, test)."
    )


def indexed(name: str, split: str) -> "wslabel.Corpus":
    """A split with its gold and every layer. It is indexed once, in pooch's cache."""
    folder = pooch.os_cache("wslabel") / f"{name}-{split}.corpus"
    if not folder.exists():
        wslabel.index(load(name, split), folder, pipeline="en_core_web_sm")
    return wslabel.read(folder)


def wikipedia_files() -> list[Path]:
    """3,052 raw articles in WikiExtractor's format, about 1 MB a file."""
    return [fetch(name) for name in _names_under("wikipedia-en/")]


def wikipedia_corpus() -> Path:
    """The articles as a corpus with every layer. It is indexed once, in pooch's cache."""
    folder = pooch.os_cache("wslabel") / "wikipedia-en.corpus"
    if not folder.exists():
        print("Indexing Wikipedia once, which takes 15 to 30 minutes.", file=sys.stderr)
        articles = chain.from_iterable(map(read_documents, wikipedia_files()))
        wslabel.index(articles, folder, pipeline="en_core_web_sm")
    return folder


def company_names(count: int) -> list[str]:
    """A fixed sample of Crunchbase's names, as skweak (Lison et al. 2021) lists them."""
    listed = gzip.decompress(fetch("gaz-companies/crunchbase_companies.json.gz").read_bytes())
    return random.Random(0).sample(json.loads(listed)["COMPANY"], count)


def fetch(name: str) -> Path:
    """A file of sources.json, from `../shared/data` if it is there, else from pooch's cache."""
    source = _SOURCES[name]
    local = _LOCAL_COPIES / name
    # That folder may be read-only, so pooch never gets to download into it.
    if local.is_file() and pooch.file_hash(str(local)) == source["sha256"]:
        return local
    cached = pooch.os_cache("wslabel") / name
    return Path(pooch.retrieve(source["url"], source["sha256"], cached.name, cached.parent))


def _names_under(folder: str) -> list[str]:
    return sorted(name for name in _SOURCES if name.startswith(folder))


def _wikiwars_article(path: Path) -> Document:
    [body] = ElementTree.parse(path).iter("TEXT")
    text = body.text or ""
    spans = []
    for outermost in body:
        start = len(text)
        text += "".join(outermost.itertext())
        spans.append(Span(start, len(text), outermost.tag))
        text += outermost.tail or ""
    return Document(path.name.removesuffix(".key.xml"), text, spans)


def _evaluative_claims(path: Path) -> list[Document]:
    """Positive and negative claims, and the major one, as one label and without outer space."""
    documents = []
    for review in map(json.loads, path.read_bytes().splitlines()):
        text, spans = review["review"], []
        for start, end, label in review["label"]:
            if not label.startswith("Jus") and (words := text[start:end].strip()):
                start = text.index(words, start)
                spans.append(Span(start, start + len(words), "EVAL"))
        documents.append(Document(f"{path.stem}-{review['id']}", text, spans))
    return documents


def _semeval(path: Path) -> list[Document]:
    """The two nominals are spans. Cause-Effect has a `cause` and an `effect`; Other is none."""
    documents = []
    records = re.findall(r'^(\d+)\t"(.*)"\n([\w-]+)(?:\(e(\d))?', path.read_text("utf-8"), re.M)
    for id_, marked, label, first in records:
        text, spans = "", []
        for number, part in enumerate(re.split("</?e[12]>", marked)):
            if number % 2:
                spans.append(Span(len(text), len(text) + len(part), "NOMINAL"))
            text += part
        document = Document(id_, text, spans, sentences=[(0, len(text))])
        if first:
            roles = zip(label.lower().split("-"), spans if first == "1" else spans[::-1])
            arguments = tuple(Argument(role, span.start, span.end) for role, span in roles)
            document.relations = [Relation(label, arguments)]
        documents.append(document)
    return documents


def _weak_set(name: str, split: str, votes: bool) -> list[Document]:
    meta = json.loads(fetch(f"{name}/meta.json").read_bytes())
    tagged = name == "wikigold-weak"  # tags and a tokens-by-functions matrix, not spans
    documents = []
    for key, item in json.loads(fetch(f"{name}/{split}.json").read_bytes()).items():
        words = item["data"]["text"]
        document = tokenized_document(f"{split}-{key}", [words], spans=_spans(item["label"]))
        if name in ("bc5cdr-weak", "ncbi-disease-weak"):
            document.sentences = None  # whole abstracts, for the corpus to split
        if votes:
            assert document.tokens is not None
            starts, ends = document.tokens.starts, document.tokens.ends
            by_function = zip(*item["weak_labels"]) if tagged else item["weak_labels"]
            document.votes = [
                Vote(starts[first], ends[end - 1], label, source, id=document.id)
                for source, marks in zip(meta["lf"], by_function, strict=True)
                if source in meta["lf_rec"]
                for first, end, label in _spans(marks)
            ]
        documents.append(document)
    return documents


def _spans(marks: Any) -> list[TokenSpan]:
    if marks and isinstance(marks[0], str):
        return tags_to_spans(marks)
    return [(first, end, label) for first, end, label in marks]
