"""The offline report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemill import options
from phrasemill.budget import REPORT_MEMORY
from phrasemill.measures import MEASURES
from phrasemill.periods import Contrast
from phrasemill.phrasing import amount
from phrasemill.ranking.listing import PREVIEW_MIN_COUNT
from phrasemill.ranking.summary import aligned, describe_corpus, describe_counts, describe_reuse
from phrasemill.report import MOST_TOP, Ranking, Request
from phrasemill.report.contrasts import fitting_contrast
from phrasemill.storage import is_local
from tasks.base import CheckpointTask
from tasks.options.ranking import ListingOptions
from tasks.options.running import RunOptions
from tasks.parameters import Option
from tasks.reading import counted, has_ngrams
from tasks.results import ResultTask
from tasks.scoring import ScorePhrases
from workflows.rank import RankPhrases
from workflows.tables import as_table
from workflows.trends import ScoreTrends, trend_limits

if TYPE_CHECKING:
    from phrasemill.checkpoints.build import Build


class BuildReport(ResultTask, ListingOptions):
    """Write one HTML file for exploring the lists, histories and trends offline."""

    version = 1
    default_ending = ".html"
    own_memory = REPORT_MEMORY

    other_measures = Option(
        options.several(options.one_of(MEASURES)),
        "NAMES",
        "the measures that the report offers besides --measure and npmi",
        unparse=",".join,
        default="collocation,llr,keyphrase,distinctive",
    )
    out = Option(
        options.optional(options.file_ending_in(".html", ".htm")),
        "FILE",
        "the report: .html, local or on s3:// (default: in the work dir's results folder)",
    )

    def requires(self) -> dict[str, CheckpointTask]:
        """Unless they are chosen, which years can be compared shows only once the corpus is read: see `build`."""
        measures = [name for name in self._measures() if self._years_are_chosen() or not MEASURES[name].compares]
        heads = {f"{name}-{place}": head for name in measures for place, head in enumerate(self._heads(name))}
        scored = {name: self._heads(name)[0].requires()["scored"] for name in measures}
        histories = {
            f"history-{words}": self.clone(ScorePhrases, measure="npmi", words=words)
            for words in range(2, self.max_words + 1)
        }
        return {"trends": self.clone(ScoreTrends), **heads, **scored, **histories}

    def check_options(self) -> None:
        super().check_options()
        if self._years_are_chosen():
            Contrast(self.foreground, self.background).check(self.period)

    def parameters(self) -> dict[str, Any]:
        unigrams = self._compares() and has_ngrams(self, 1) and counted(self, 1).checkpoint.fingerprint
        shown = self._options() | {"out": self.recorded_address}
        return {**shown, "unigrams": unigrams}

    def build(self, build: "Build") -> None:
        from phrasemill.report import publishing

        periods = sorted(map(int, build.manifests["trends"].record.tally["total"]))
        contrast, notes = fitting_contrast(Contrast(self.foreground, self.background), periods, self.period)
        names = [name for name in self._measures() if contrast or not MEASURES[name].compares]
        rankings = [self._ranking(name, contrast) for name in names]
        facts = [*describe_corpus(self.corpus_files), *describe_counts(rankings[0].scored, self.work)]
        request = Request(
            lang=self.lang,
            corpus=self.corpus_files.name,
            period_width=self.period,
            rankings=rankings,
            trends=trend_limits(self, self._top),
            options=self._options(),
            chosen=self._chosen(),
            histories=[
                part for name, scored in build.manifests.items() if name.startswith("history-") for part in scored.parts
            ],
            facts=facts,
            left_out=notes if self._compares() or not contrast else [],
        )
        publishing.build(build, request, self.result_address)

    def run(self) -> None:
        super().run()
        if self.set_status_message:
            self.set_status_message(f"Report: {self._link}")
            self.set_tracking_url(self._link)

    def remember(self) -> None:
        self.remember_as_latest()

    def conclude(self) -> None:
        manifest = self.checkpoint.manifest()
        record = manifest.record
        lines = [
            *record.detail("facts"),
            ("Shown", f"{amount(record.rows_out, 'phrase')}, by {', '.join(record.detail('measures'))}"),
            *(("Left out", sentence) for sentence in record.detail("left_out")),
            describe_reuse(manifest, self.run_id.name),
            ("Report", self._link),
        ]
        self.print_summary(aligned(lines))

    @property
    def _link(self) -> str:
        return Path(self.result_address).as_uri() if is_local(self.result_address) else self.result_address

    @property
    def _top(self) -> int:
        return min(self.top or MOST_TOP, MOST_TOP)

    def _measures(self) -> list[str]:
        return list(dict.fromkeys([self.measure, "npmi", *self.other_measures]))

    def _years_are_chosen(self) -> bool:
        return bool(self.contrast or {"foreground", "background"} & set(self._chosen()))

    def _chosen(self) -> list[str]:
        shaping = self._options()
        return [
            name for name, option in self.get_params() if name in shaping and not option.is_default(getattr(self, name))
        ]

    def _compares(self) -> bool:
        return any(MEASURES[name].compares for name in self._measures())

    def _options(self) -> dict[str, str]:
        """Those that shape the result."""
        return {k: v for k, v in self.to_str_params().items() if k != "out" and not hasattr(RunOptions, k)}

    def _heads(self, measure: str, contrast: Contrast | None = None) -> list[RankPhrases]:
        """Within a period, phrases seen once can fill the head, so the commoner ones get a list of their own."""
        sides = contrast.sides() if contrast and MEASURES[measure].compares else {}
        least = {self.min_count, max(self.min_count, 0 if MEASURES[measure].compares else PREVIEW_MIN_COUNT)}
        ranking = self.clone(RankPhrases, measure=measure, top=self._top, out=None, **sides)
        return [as_table(ranking.clone(min_count=count)) for count in sorted(least)]

    def _ranking(self, measure: str, contrast: Contrast | None) -> Ranking:
        heads = self._heads(measure, contrast)
        scored = heads[0].requires()["scored"]
        for task in (scored, *heads):
            _make(task)
        return Ranking(heads[0].listing, scored.checkpoint.manifest(), [head.result_address for head in heads])


def _make(task: CheckpointTask) -> None:
    """Luigi would rebuild a task yielded from `run` out of its printed options, as a run apart from this one."""
    if not task.complete():
        for required in task.deps():
            _make(required)
        task.run()
