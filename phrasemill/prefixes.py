"""The function words that a language writes as the first letters of the next word."""

from itertools import product

_HEBREW = (("", "ו"), ("", "ש", "כש"), ("", "ה", "ב", "כ", "ל", "מ", "מה"))
"""In the order in which they combine: "and", then "that" or "when", then the article or a preposition."""

PREFIXES = {"heb": tuple(filter(None, map("".join, product(*_HEBREW))))}
