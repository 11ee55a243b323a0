"""Judging a ranking by where it puts the phrases of a gold list."""
