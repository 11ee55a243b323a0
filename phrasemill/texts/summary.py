"""What a run's summary says about the texts that it counted."""

from phrasemill.checkpoints.manifest import Manifest
from phrasemill.phrasing import amount

STEP = "CountTexts"


def describe_reading(manifest: Manifest) -> list[tuple[str, str]]:
    """Labelled lines for any checkpoint made from texts; none for one made from count tables."""
    records = sorted(manifest.records_of(STEP), key=lambda record: record.parameters["words"])
    if not records:
        return []
    tally = records[0].tally
    tokens, others = tally["rows"]["read"], tally["dropped"]["not a word"]
    documents = amount(tally["documents"]["read"], "document")
    if empty := tally["documents"]["empty"]:
        documents += f" ({empty:,} empty)"
    lines = [("Texts", f"{documents}, {amount(tokens - others, 'word')}, {amount(others, 'other token')}")]
    if years := sorted(map(int, tally["years"])):
        span = f"{years[0]}-{years[-1]}" if len(years) > 1 else str(years[0])
        lines.append(("Years", f"{span}, from {' and '.join(sorted(tally['dated by']))}"))
    else:
        lines.append(("Years", "none read, so all texts form one period"))
    for record in records:
        if (words := record.parameters["words"]) > 1:
            lines.append((f"{words}-grams", f"{record.tally['rows']['kept']:,} counted"))
    return lines
