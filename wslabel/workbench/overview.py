"""The table of all rules."""

from functools import lru_cache

from wslabel.errors import WslabelError
from wslabel.rules import Rule, Rules, Voter
from wslabel.rules.entries import entry_of
from wslabel.scoring.analysis import RuleAnalysis, RuleStatistics, analyze, analyze_shard
from wslabel.workbench.english import describe
from wslabel.workbench.extractions import sample, signature, voted_matches
from wslabel.workbench.gold import Gold
from wslabel.workbench.marks import Marks
from wslabel.workbench.notices import collecting
from wslabel.workbench.rulebook import RuleBook, is_editable
from wslabel.workbench.store import Json
from wslabel.workbench.voting import Voting


class Overview:
    def __init__(self, voting: Voting, book: RuleBook, marks: Marks, gold: Gold) -> None:
        self._voting, self._book, self._marks, self._gold = voting, book, marks, gold
        self._statistics = lru_cache(maxsize=1)(self._analyze)

    def table(self) -> Json:
        """Rules that cannot run are listed all the same, so that they can be mended."""
        rows: list[Json] = []
        page = {"rules": rows, "file": str(self._book.target), "undo": self._book.history.last()}
        try:
            rules = self._book.by_key()
            rows += [_row(key, rule) for key, rule in rules.items()]
            return page | {"notices": self._measure([*zip(rows, rules.values())])}
        except WslabelError as error:
            return page | {"notices": [], "error": str(error)}

    def definition(self, rule: Rule) -> Json:
        """What the editor may change."""
        entry = entry_of(rule)
        if self._book.terms_are_in_a_file(rule):
            del entry["terms"]
        keys = ("name", "label", "pattern", "regex", "terms")
        return {key: entry[key] for key in keys if key in entry} | {"veto": rule.veto}

    def _measure(self, rows: list[tuple[Json, Rule]]) -> list[str]:
        rules = self._book.rules()
        (votes, notices), statistics = self._voting.of(rules), self._statistics(rules)
        on_gold = self._on_gold(rules)
        marked = self._voting.voters_at(mark.place for mark in self._marks.in_corpus())
        for number, (row, rule) in enumerate(pair for pair in rows if pair[1].enabled):
            voter = Voter(rule.name, rule.label, rule.veto)
            if own := statistics.get(voter):
                judged = on_gold.get(voter, own)  # the corpus may hold gold of its own
                row |= vars(own) | {"judged": judged.judged, "precision": judged.precision}
                row["exact_precision"] = judged.exact_precision
            if number in marked and not rule.veto:
                places = sample(voted_matches(votes, number))
                row["marks"] = self._marks.precision(places, rule.label, signature(rule))
        return notices

    def _on_gold(self, rules: Rules) -> dict[Voter, RuleStatistics]:
        gold = self._gold.unused()
        with collecting():
            return (
                _by_voter(analyze(self._gold.as_corpus(gold, rules.layers), rules)) if gold else {}
            )

    def _analyze(self, rules: Rules) -> dict[Voter, RuleStatistics]:
        analysis = RuleAnalysis()
        for part in self._voting.of(rules)[0].parts:
            analysis.add(analyze_shard(part))
        return _by_voter(analysis)


def _by_voter(analysis: RuleAnalysis) -> dict[Voter, RuleStatistics]:
    return {Voter(row.name, row.label, row.veto): row for row in analysis}


def _row(key: str, rule: Rule) -> Json:
    about = {"key": key, "name": rule.name, "label": rule.label, "reading": describe(rule)}
    return about | {"veto": rule.veto, "enabled": rule.enabled, "editable": is_editable(rule)}
