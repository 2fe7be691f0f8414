"""Whole commands on Wikipedia: their time, their memory, and `label` beside skweak."""

import argparse
import json
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import wslabel
from experiments.data import company_names, wikipedia_corpus, wikipedia_files
from experiments.skweak_job import PATTERNS
from experiments.timing import peak_megabytes, run_module, timed
from wslabel.formats import read_documents

QUERIES = [
    "volcano",
    "New York City",
    "[lemma=mayor] of (?<arg> [tag=NNP]+)",
    "[lemma=city] such as (?<arg> [tag=NNP]+)",
    "[lemma=bear] (in | at) (?<arg> [entity=GPE]+)",
    "(?<arg> [tag=NNP]+) [lemma=be] elected",
    "the [] of [tag=NNP]",
    "(?<=Dr | Professor) [tag=NNP]+",
    "[word=/.*ology/]",
    "[tag=/JJ.*/]+ [tag=NN]",
    "[lemma=invent] >dobj []",
    "trigger = [lemma=defeat]\nwinner = >nsubj [tag=NNP]+\nloser = >dobj [tag=NNP]+",
]


def searches() -> None:
    corpus = wslabel.read(folder := wikipedia_corpus())
    for file in folder.iterdir():
        file.read_bytes()  # into the system's cache, or the disk would be timed
    corpus.search("trigger = a\nb = >det /c/")  # loads the compiled kernels
    print(f"Each query once, on {corpus.token_count:,} tokens with the corpus open:")
    times = []
    for query in QUERIES:
        seconds, matches = timed(partial(corpus.search, query))
        times.append(seconds)
        print(f"{seconds * 1000:7.1f} ms {len(matches):9,}  {' '.join(query.split())}")
    print(f"{median(times) * 1000:7.1f} ms median")
    for arguments in (["--help"], *(["search", folder, query] for query in QUERIES[2::7])):
        seconds, _ = timed(partial(run_module, "wslabel", *arguments), 5)
        print(f"{seconds:.2f} s  wslabel {arguments[0]} {' '.join(arguments[2:])}")


def inputs(scratch: Path) -> tuple[Path, Path, Path, Path]:
    """Terms, rules, a tenth of the articles, and all of them."""
    (terms := scratch / "terms.json").write_text(json.dumps(company_names(10_000)))
    entries = [{"name": n, "label": rule[0], "pattern": rule[1]} for n, rule in PATTERNS.items()]
    entries.append({"name": "companies", "label": "ORG", "terms": terms, "case_sensitive": True})
    wslabel.load_rules(entries).save(rules := scratch / "rules.yml")
    tenth, whole = scratch / "1x.jsonl", scratch / "10x.jsonl"
    for path, files in ((tenth, wikipedia_files()[:5]), (whole, wikipedia_files())):
        wslabel.write(chain.from_iterable(map(read_documents, files)), path)
    return terms, rules, tenth, whole


def labelling(scratch: Path) -> None:
    terms, rules, tenth, _ = inputs(scratch)
    ours, theirs = scratch / "ours.jsonl", scratch / "theirs.jsonl"
    our_time, _ = timed(
        lambda: run_module("wslabel", "label", tenth, "--rules", rules, "-o", ours), 3
    )
    their_time, _ = timed(lambda: run_module("experiments.skweak_job", tenth, terms, theirs))
    print(
        f"Raw text to weak labels, {tenth.stat().st_size / 1e6:.0f} MB: skweak {their_time:.1f} s, "
        f"wslabel {our_time:.1f} s, {their_time / our_time:.1f}x; "
        f"their spans agree at exact F1 {wslabel.evaluate(theirs, ours).exact.f1:.3f}"
    )


def memory(scratch: Path) -> None:
    _, rules, tenth, whole = inputs(scratch)
    print("Peak memory, largest process / all processes:")
    tenfold = scratch / "100x.jsonl"
    copies = ({"text": d.text} for _ in range(10) for d in read_documents(whole))
    wslabel.write(copies, tenfold)
    for path in (tenth, whole, tenfold):
        for arguments in (
            ["index", "-o", scratch / "corpus"],
            ["label", "--rules", rules, "-o", scratch / "weak.jsonl"],
        ):
            peaks = peak_megabytes("wslabel", *arguments, path)
            job = f"{arguments[0]} {path.stat().st_size / 1e6:4.0f} MB"
            print(f"{job}: {peaks[0]:.0f} / {peaks[1]:.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["search", "label", "memory"])
    part = parser.parse_args().part
    if part == "search":
        searches()
    else:
        with TemporaryDirectory() as folder:
            (labelling if part == "label" else memory)(Path(folder))
