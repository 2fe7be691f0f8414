"""The workbench: a local web page over search, synthesis, rules, gold and training.

Nothing is imported here, so that the training process needs no web framework.
"""
