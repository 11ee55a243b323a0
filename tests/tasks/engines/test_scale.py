"""Files and S3 requests at sizes that no test can run. With `-s` it prints the table of docs/clusters.md.

A small real run shows each stage's inputs and how much it writes. The real planner then gets indexes of that many
bytes at scale, and a proxy counts what one full-size part costs to write and to read.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from phrasemill.budget import MB
from phrasemill.checkpoints import writing
from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.footers import FOOTERS
from phrasemill.checkpoints.manifest import File, Outcome
from phrasemill.checkpoints.output import Output
from phrasemill.checkpoints.partitions import Weights, plan
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.engines.spark.session import ClusterBudget
from tests.running import build

pytestmark = pytest.mark.slow

SMALL_ROWS = 2_000_000
ENGLISH_ROWS, ENGLISH_BYTES = 3_923_370_881, 41 * 10**9
SIZES = {"Hebrew": (252_069_581 / ENGLISH_ROWS, 16), "English": (1, 64), "10 × English": (10, 256)}
"""As multiples of English, with a cluster's cores."""
PARTITION_BYTES = SHARD_BYTES = 256 * MB
PART_BYTES = ClusterBudget(1, PARTITION_BYTES).part_bytes
READ_SIZES = (MB // 2, 2 * MB, 8 * MB, PART_BYTES)
"""How much is read of a part at once, up to all of it."""


@dataclass
class Stage:
    name: str
    work: object
    outcome: Outcome
    reshuffles: bool


def observed_stages(folder, monkeypatch):
    stages, perform = [], Build.perform

    def observe(build, works, stage, *folder):
        outcomes = list(perform(build, works, stage, *folder))
        own = getattr(works[0], "buckets", range(0))
        reshuffles = any(group[1] > own.stop for part in outcomes[0].parts for group in part.row_groups)
        reshuffles |= stage.startswith("select")  # Its buckets are ranges of the final order.
        stages.append(Stage(build.checkpoint.step, works[0], Outcome.combine(outcomes), reshuffles))
        return iter(outcomes)

    monkeypatch.setattr(Build, "perform", observe)
    build(folder, corpus=generate(Recipe("eng", rows=SMALL_ROWS), folder))
    return stages


def written(size, buckets, budget):
    """The indexes of the parts in which one job would write so many bytes."""
    full, rest = divmod(int(size), PART_BYTES)
    for held in [PART_BYTES] * full + [rest] * (rest > 0):
        count = min(max(held // budget.row_group_bytes, 1), writing.MOST_ROW_GROUPS)
        borders = writing._borders(buckets.start, buckets.stop, count)
        groups = zip(borders, borders[1:], strict=False)  # noqa: RUF007
        yield File("", 0, [[low, high, 1, held * (high - low) // len(buckets)] for low, high in groups])


def count_reads(works, budget):
    """Partitions of hashed keys are alike, so one stands for all."""
    work, counts = works[len(works) // 2], Counter()
    for dataset in work.inputs.values():
        each = Weights([dataset]).read_for(work.buckets) / max(len(dataset.parts), 1)
        counts[next(size for size in READ_SIZES if each <= size)] += len(dataset.parts)
    if Weights(work.inputs[name] for name in work.step.held).of(work.buckets) > budget.partition_bytes:
        spilled = {
            name: replace(dataset, parts=list(written(Weights([dataset]).of(work.buckets), work.buckets, budget)))
            for name, dataset in work.inputs.items()
        }
        counts["spilled"] += sum(len(dataset.parts) for dataset in spilled.values())
        counts += count_reads(plan(work.step, spilled, replace(budget, threads=1), work.buckets), budget)
    return Counter({name: count * len(works) for name, count in counts.items()})


def planned(stages, times_english, cores):
    budget, scale = ClusterBudget(cores, PARTITION_BYTES), times_english * ENGLISH_ROWS / SMALL_ROWS
    counts, at_scale = Counter(), {}
    for stage in stages:
        size = scale * sum(group[3] for part in stage.outcome.parts for group in part.row_groups)
        if hasattr(stage.work, "inputs"):
            inputs = {
                name: replace(d, parts=d.parts and at_scale[d.parts[0].path]) for name, d in stage.work.inputs.items()
            }
            started = time.process_time()
            works = plan(stage.work.step, inputs, budget)
            print(f"  {stage.name}: {len(works)} jobs, planned in {time.process_time() - started:.1f} s")
            counts += count_reads(works, budget)
            ranges = [BUCKETS if stage.reshuffles else work.buckets for work in works]
        else:
            ranges = [BUCKETS] * max(math.ceil(times_english * ENGLISH_BYTES / SHARD_BYTES), 16)
        files = [file for buckets in ranges for file in written(size / len(ranges), buckets, budget)]
        at_scale |= {part.path: files for part in stage.outcome.parts}
        counts.update(jobs=len(ranges), parts=len(files), stored=scale * sum(f.size for f in stage.outcome.files))
    return counts


def request_costs(rows, work_dir, proxy):
    def requests(action):
        proxy.requests.clear()
        return action(), len(proxy.requests)

    def write():
        while not proxy.requests:
            out.add(rows)
        dataset = Dataset(work_dir, out.finish().parts)
        assert Weights([dataset]).of(BUCKETS) == pytest.approx(PART_BYTES, rel=0.2)
        return dataset

    out = Output(work_dir, "part", ClusterBudget(256, PARTITION_BYTES), lambda weight: None)
    dataset, to_write = requests(write)

    def read(size):
        FOOTERS.forget()  # An executor seldom wrote the part itself, and has room for few footers.
        buckets = BUCKETS[: len(BUCKETS) * size // READ_SIZES[-1]]
        return requests(lambda: sum(map(len, dataset.batches(buckets, out.budget.batch_bytes))))[1]

    return to_write, {size: read(size) for size in READ_SIZES}


def test_files_and_requests_stay_few_at_ten_times_english(tmp_path, monkeypatch, s3, s3_proxy):
    stages = observed_stages(tmp_path, monkeypatch)
    rows = Dataset(WorkDir(str(tmp_path / "work")), stages[0].outcome.parts).read(BUCKETS)
    to_write, to_read = request_costs(rows, WorkDir(s3), s3_proxy)
    print(f"\nA full part: {to_write} requests to write, and to read so many bytes of it {to_read}")
    for name, (times_english, cores) in SIZES.items():
        counts = planned(stages, times_english, cores)
        files = 2 * counts["parts"] + counts["jobs"]
        puts = to_write * (counts["parts"] + counts["spilled"]) + counts["jobs"]
        gets = sum(cost * counts[size] for size, cost in to_read.items())
        stored = f"{counts['stored'] / 10**9:.1f} GB"
        print(f"| {name} | {cores} | {stored} | {counts['jobs']:,} | {files:,} | {puts:,} | {gets:,} |")
        assert files < 50_000
        assert puts + gets < 10_000_000  # A few dollars.
