"""A rule in plain English, for people who do not read patterns."""

from wslabel.workbench.english.readings import describe

__all__ = ["describe"]
