"""Documents as columns of token ids, with postings; in memory or mapped from disk."""

from wslabel.corpus.shard import Shard
from wslabel.corpus.sharded import Reading, ShardedCorpus, Source, as_corpus, map_shards

__all__ = ["Reading", "Shard", "ShardedCorpus", "Source", "as_corpus", "map_shards"]
