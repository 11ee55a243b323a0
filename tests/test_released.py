"""Work dirs that released versions stored still open. Those in `released/` are never regenerated."""

import shutil
from pathlib import Path

import pytest

from phrasemill.checkpoints.checkpoint import WorkDir
from phrasemill.checkpoints.parts import BUCKETS, Dataset
from tests.running import BIN, run


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("released").iterdir()), ids=lambda path: path.name)
def test_a_released_work_dir_opens_whole(stored, tmp_path):
    shutil.copytree(stored, tmp_path / "phrasemill-data")
    assert run([BIN / "phrasemill", "status"], tmp_path).stdout.count(" latest ") == 8
    assert "[4, 13]\t[4, 10]" in run([BIN / "phrasemill", "show", "MergeCounts"], tmp_path).stdout
    assert "0.646379  rank 2" in run([BIN / "phrasemill", "explain", "white house"], tmp_path).stdout


@pytest.mark.parametrize("step", ["AggregateDecades", "CountWords", "SortDeliveries", "ScorePhrases"])
def test_parts_with_and_without_a_cells_file_read_alike(step):
    """A checkpoint that one version began and a later one finished has both kinds."""
    tables = []
    for stored in ("format-1", "format-1-cells"):
        folder = Path(__file__).with_name("released") / stored
        [manifest], work_dir = folder.glob(f"{step}/*/manifest.json"), WorkDir(str(folder))
        tables.append(Dataset(work_dir, work_dir.manifest(f"{step}/{manifest.parent.name}").parts).read(BUCKETS))
    assert tables[0].equals(tables[1])
