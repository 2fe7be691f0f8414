"""Documents in, documents with placeholders out.

The package is not named `anonymize`, as importing it would then hide `wslabel.anonymize`.
"""

DEFAULT_RECOGNIZER = "dslim/bert-base-NER"
