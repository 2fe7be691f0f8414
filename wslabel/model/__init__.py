"""Train and run the tagger, on sentences as lists of words.

Nothing is imported here, so that `examples` and `decoding` can be used without torch.
"""

DEFAULT_MODEL = "distilbert/distilbert-base-uncased"
MULTILINGUAL_MODEL = "distilbert/distilbert-base-multilingual-cased"
