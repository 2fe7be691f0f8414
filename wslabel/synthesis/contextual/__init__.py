"""The contextual scorer: a small transformer that learned from generated rules which move fits."""
