"""The layouts of a count table: which numbers follow the text of a row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    name: str
    numbers: tuple[str, ...]
    """A year (if any), then the count. The last number after the count is the volumes."""
    repeats: bool = False
    """The numbers are joined by commas into one field, and a row has one such field for each year."""
    quoted: bool = False
    """A text that holds quotes is wrapped in quotes, with the inner ones doubled."""

    @property
    def dated(self) -> bool:
        return "year" in self.numbers


UNDATED = Layout("undated counts", ("count",))
DECADE_COUNTS = Layout("decade counts", ("year", "count"))
GOOGLE_2012 = Layout("Google 2012", ("year", "count", "volumes"))
GOOGLE_2009 = Layout("Google 2009", ("year", "count", "pages", "volumes"), quoted=True)
GOOGLE_2020 = Layout("Google 2020", ("year", "count", "volumes"), repeats=True)

BY_FIELDS = {1 + len(layout.numbers): layout for layout in (UNDATED, DECADE_COUNTS, GOOGLE_2012, GOOGLE_2009)}
