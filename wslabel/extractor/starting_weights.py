"""The weights of the evidence, until gold moves them. docs/union.md says how they were set."""

WEAK_WEIGHTS = {
    "rules": -3.8,
    "rules: weak label": 2.9,
    "rules: log votes": 1.6,
    "rules: the model's span": 0.45,
    "rules: mean odds": 0.36,
    "rules: least odds": -0.29,
    "rules: odds before": -0.16,
    "rules: odds after": -0.18,
    "rules: margin": 0.16,
    "rules: odds in the document": 0.13,
    "rules: odds of new words": -0.2,
    "rules: no new words": -1.0,
    "rules: extends a rule's span": -2.0,
    "model": -4.7,
    "model: the model's span": 0.47,
    "model: mean odds": -0.17,
    "model: least odds": 0.12,
    "model: odds before": -0.28,
    "model: odds after": -0.33,
    "model: margin": -0.07,
    "model: odds in the document": 0.14,
    "model: odds of new words": 0.41,
    "model: no new words": 0.3,
    "model: extends a rule's span": 0.2,
    "model: log length": 0.58,
    "short form": 0.84,
    "short form: of a rule's span": 2.0,
    "short form: odds of the long": 0.29,
}
MODEL_PER_LOG_MISSED = 1.6

GOLD_WEIGHTS = {
    "rules": -0.5,
    "rules: the model's span": 2.0,
    "rules: margin": 0.5,
    "model": -0.8,
    "model: margin": 0.5,
    "short form: of a rule's span": 2.0,
    "short form: odds of the long": 0.3,
}
TRUST_PER_ODDS = 3.0
