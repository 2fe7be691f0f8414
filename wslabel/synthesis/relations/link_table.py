"""Which rows each link fits, and the links with alternatives that clusters call for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from wslabel.corpus.arrays import Array
from wslabel.synthesis.counting import count_matrix
from wslabel.synthesis.relations.arguments import TokenClass
from wslabel.synthesis.relations.links import Link, links_of
from wslabel.synthesis.relations.pairs import MANY_EXAMPLES, Judged

_MOST_LEMMAS = 12


@dataclass
class LinkTable:
    links: list[Link]
    fits: csr_array  # (links, rows)


class Linker:
    def __init__(self, judged: Judged, arguments: TokenClass, clusters: Sequence[Array]) -> None:
        self._pairs, self._truth, self._clusters = judged.pairs, judged.truth, clusters
        both_ways = partial(links_of, arguments=arguments)
        related = np.flatnonzero(judged.truth.any(axis=1)).tolist()
        self._links_of_row = {row: both_ways(judged.pairs[row // 2])[row % 2] for row in related}
        self._rows: dict[Link, list[int]] = {
            link: [] for links in self._links_of_row.values() for link in links
        }
        for row, links in enumerate(chain.from_iterable(map(both_ways, judged.pairs))):
            for link in self._rows.keys() & links:
                self._rows[link].append(row)

    def rows(self, link: Link) -> Array:
        singles = [link._replace(lemmas=(lemma,)) for lemma in link.lemmas] or [link]
        return np.unique([row for single in singles for row in self._rows[single]])

    def table(self, visible: Array) -> LinkTable:
        """The links that the visible examples suggest. Of many examples, it takes two."""
        truth = self._truth & visible[:, None]
        is_rare = truth[:, truth.sum(axis=0) < MANY_EXAMPLES].any(axis=1)
        support = np.where(is_rare, 2, truth.any(axis=1)).tolist()
        listed = {
            link: rows for link, rows in self._rows.items() if sum(support[r] for r in rows) > 1
        }
        for members in self._clusters:
            merged = self._merged(members[visible[members]].tolist())
            listed |= {link: self.rows(link).tolist() for link in merged}
        return LinkTable([*listed], count_matrix([*listed.values()], len(visible)))

    def _merged(self, rows: Iterable[int]) -> list[Link]:
        """Links of one cluster become one if they differ in a word, but not in its class."""
        lemmas: dict[tuple[Link, str | None], set[str]] = defaultdict(set)
        for row in rows:
            layers = self._pairs[row // 2].sentence.layers
            pos = dict(zip(layers["lemma"], layers["pos"]))
            for link in self._links_of_row[row]:
                for lemma in link.lemmas:
                    lemmas[link._replace(lemmas=()), pos.get(lemma)].add(lemma)
        return [
            frame._replace(lemmas=tuple(sorted(own)))
            for (frame, _), own in lemmas.items()
            if 1 < len(own) <= _MOST_LEMMAS
        ]
