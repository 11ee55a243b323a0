"""Reads a count table into plain Python values, for the readers' tests."""

from collections import Counter
from dataclasses import dataclass, field

from phrasemill.languages import LANGUAGES
from phrasemill.reading.shards import split
from phrasemill.reading.tables import TableOptions, TableTally, read_table
from phrasemill.storage import store_for


@dataclass
class Table:
    """Counts and volumes are by (text, period), rows by text, and causes by line number in the file."""

    counts: Counter = field(default_factory=Counter)
    volumes: Counter = field(default_factory=Counter)
    rows: Counter = field(default_factory=Counter)
    causes: dict = field(default_factory=dict)
    tallies: list = field(default_factory=list)
    batches: int = 0

    def total(self, name):
        return sum(getattr(tally, name) for tally in self.tallies)


def read(path, lang="eng", period_width=10, range_bytes=None, **options):
    table = Table()
    for shard in split(store_for(str(path)).stat(str(path)), range_bytes):
        tally = TableTally()
        for series, rows in read_table(shard, TableOptions(period_width, LANGUAGES[lang], **options), tally):
            series.keys.validate(full=True)
            table.batches += 1
            for index, text in enumerate(series.keys.to_pylist()):
                for cell in range(series.offsets[index], series.offsets[index + 1]):
                    key = text, int(series.periods[cell])
                    table.counts[key] += int(series.values["counts"][cell])
                    table.volumes[key] += int(series.values["volumes"][cell])
                table.rows[text] += int(rows[index])
        table.causes |= {table.total("lines") + row.line: row.cause for row in tally.malformed}
        table.tallies.append(tally)
    return table


def saved(folder, content, encoding="utf-8"):
    path = folder / "table"
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path
