"""What FindTrends says of its result."""

from collections.abc import Iterator

from phrasemill.checkpoints.manifest import Manifest
from phrasemill.phrasing import amount
from phrasemill.ranking.summary import Line
from phrasemill.trends import PREVIEW_TOP, TRENDS


def describe_trends(manifest: Manifest) -> Iterator[Line]:
    record, [scored] = manifest.record, manifest.records_of("ScoreTrends")
    counts = ", ".join(f"{record.tally['listed'][trend]:,} {trend}" for trend in TRENDS)
    yield "Listed", f"{counts}, over {amount(len(scored.tally['total']), 'period')}"
    if not record.rows_out and scored.rows_out:
        yield "Empty", f"--min-count, --min-volumes or --years hide all {amount(scored.rows_out, 'trend')}"
    elif not record.rows_out:
        yield "Empty", "no change is large enough to tell from chance. A wider --period gives each period more text"


def describe_preview(manifest: Manifest) -> Line:
    record = manifest.record
    if not record.rows_out:
        return "Preview", "none"
    if record.parameters["top"]:
        return "Preview", "the whole result"
    return "Preview", f"the first {PREVIEW_TOP} of each list of {record.detail('last_period')}"
