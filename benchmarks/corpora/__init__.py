"""Seeded synthetic corpora in the shape of Google Books counts."""
