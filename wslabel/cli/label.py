"""`wslabel label`."""

import sys
from itertools import chain
from typing import Any

from wslabel.cli.options import (
    AggregatorName,
    CorpusPath,
    FromFormat,
    OutputFile,
    Pipeline,
    RulesPath,
    SchedulerAddress,
    TextColumn,
    ToFormat,
)
from wslabel.cli.progress import counting
from wslabel.errors import WslabelError, logger


def label(
    corpus: CorpusPath,
    rules: RulesPath = None,
    output: OutputFile = None,
    aggregator: AggregatorName = None,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    to_format: ToFormat = None,
    text_column: TextColumn = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Run rules, merge their votes into weak labels, and show how each rule did."""
    from wslabel.aggregate import fit_aggregator, parts_to_fit
    from wslabel.corpus import Reading, map_shards
    from wslabel.corpus.build import PASSING_SHARD
    from wslabel.formats import writer_for
    from wslabel.output import protect_inputs
    from wslabel.rules import ShardVotes, load_rules
    from wslabel.rules.checkup import Checkup
    from wslabel.scoring.analysis import RuleAnalysis, analyze_shard

    writer = writer_for(output, to_format)
    reading = Reading(pipeline, from_format, text_column, PASSING_SHARD)
    loaded = load_rules(rules or ())
    protect_inputs(output, corpus, *loaded.files)
    fitted = parts_to_fit(aggregator, map_shards(loaded.vote, corpus, reading, scheduler))
    aggregate = fit_aggregator(aggregator, fitted)

    def finish(votes: ShardVotes) -> Any:
        encoded = writer.encode(aggregate(votes).documents(writer.needs_tokens))
        return encoded, analyze_shard(votes), loaded.observe(votes)

    analysis, checkup = RuleAnalysis(), Checkup()
    documents = spans = 0
    with writer.open() as write, counting("Labelled") as advance:
        rest = map_shards(
            lambda shard: finish(loaded.vote(shard)), corpus, reading, scheduler, len(fitted)
        )
        for encoded, counts, observed in chain(map(finish, fitted), rest):
            write(encoded)
            documents, spans = documents + encoded.documents, spans + encoded.spans
            analysis.add(counts)
            checkup.add(observed)
            advance(encoded.documents)
        if not analysis.counts and rules is None:
            raise WslabelError(f"{corpus}: the documents have no `votes`. Give rules with --rules.")
    checkup.warn(loaded)
    # The table is the command's result, unless the labels themselves go to stdout.
    print(analysis, file=sys.stderr if output in (None, "-") else sys.stdout)
    logger.info(f"{spans:,} spans in {documents:,} documents")
