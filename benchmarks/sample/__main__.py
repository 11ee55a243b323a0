"""Rewrites the sample's count tables in the package."""

import gzip

from benchmarks.sample.tables import tables
from phrasemill.languages import DATA

for lang in ("eng", "heb"):
    for name, text in tables(lang).items():
        (DATA / "sample" / lang / name).write_bytes(gzip.compress(text.encode(), mtime=0))
