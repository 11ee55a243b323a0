"""Texts as a corpus: telling them from count tables, dating them, and counting their phrases."""

from phrasemill.texts.summary import describe_reading

__all__ = ["describe_reading"]
