"""Public lists of names, to judge extractions by. A name that a list lacks may still be right.

Credit: GeoNames (cities), mledoze (capitals), Yu et al. 2016 (Pantheon), Peter Rust (film casts
from Wikipedia), Crunchbase by way of skweak (companies) and Hipo (universities).
"""

import csv
import gzip
import json
import re

from experiments.data import fetch
from wslabel.corpus.normalize import fold


def comparable(name: str) -> str:
    """Without case, accents, marks, an article in front or a possessive behind."""
    words = re.findall(r"\w+", re.sub(r"'s$", "", fold(name)))
    return " ".join(words[words[:1] == ["the"] :])


def gazetteers() -> dict[str, set[str]]:
    famous = _rows("gaz-people/pantheon.tsv", "\t")
    films = [
        film
        for decade in range(1970, 2010, 10)
        for film in json.loads(fetch(f"gaz-actors/movies-{decade}s.json").read_bytes())
    ]
    actors = [name for film in films for name in film["cast"] if " " in name]
    actors += [person["name"] for person in famous if person["occupation"] == "ACTOR"]
    listed = fetch("gaz-universities/world_universities_and_domains.json").read_bytes()
    universities = [university["name"] for university in json.loads(listed)]
    packed = fetch("gaz-companies/crunchbase_companies.json.gz").read_bytes()
    countries = _rows("gaz-capitals/countries.csv")
    names = {
        "city": [city["name"] for city in _rows("gaz-cities/world-cities.csv")],
        "person": [person["name"] for person in famous] + actors,
        "organization": json.loads(gzip.decompress(packed))["COMPANY"] + universities,
        "capital": [name for country in countries for name in country["capital"].split(",")],
        "actor": actors,
        "academic": universities,
    }
    return {kind: set(map(comparable, own)) - {""} for kind, own in names.items()}


def _rows(name: str, delimiter: str = ",") -> list[dict[str, str]]:
    with fetch(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
