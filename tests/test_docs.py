"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import duckdb
import pytest
from luigi.cmdline_parser import CmdlineParser

from benchmarks.corpora.files import generate
from benchmarks.corpora.recipe import Recipe
from tests.running import BIN, build, rows_of, run, write_table
from workflows.cli import TASK_COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REMOTE = re.compile(r"s3://|https://|google-20")


def commands_in(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    lines = re.findall(
        r"^ *((?:luigi --module|phrasemill (?:[a-z]+$|[a-z]+ [-\"0-9A-Z#]|collocates \w+$)).*)", text, re.M
    )
    return [shlex.split(line, comments=True) for line in lines]


def write_what_readers_bring(folder):
    write_table(folder / "counts" / "pairs.tsv", [("בית ספר", 1990, 9), ("ראש ממשלה", 1990, 7)])
    write_table(folder / "speeches" / "1995-address.txt", [["The cold war is over, and the cold war will not return."]])
    write_table(folder / "gold.txt", [["white house"], ["cold war"]])
    write_table(folder / "stop.txt", [["the"], ["of"]])


def task_of(command):
    """The task that a command names, with its options checked, and nothing read."""
    program, name, *rest = command
    arguments = command[1:] if program == "luigi" else ["--module", "workflows", TASK_COMMANDS[name].task_family, *rest]
    parser = CmdlineParser(arguments)
    return parser.get_task_obj()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all pages, so that they share checkpoints."""
    folder = tmp_path_factory.mktemp("reader")
    write_what_readers_bring(folder)
    assert run([BIN / "phrasemill", "rank", "--lang", "eng"], folder).returncode == 0
    return folder


@pytest.mark.xdist_group("docs")
@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_work(page, folder):
    for command in commands_in(page):
        if REMOTE.search(" ".join(command)):
            assert task_of(command).corpus != "sample"
        elif command[1] != "scheduler":  # It never ends, and has tests of its own.
            done = run([BIN / command[0], *command[1:]], folder)
            assert done.returncode == 0, f"{shlex.join(command)}\n{done.stderr}"


def test_the_python_examples_work(tmp_path):
    pages = [page.read_text(encoding="utf-8") for page in PAGES]
    examples = [code for page in pages for code in re.findall(r"```python\n(.*?)```", page, re.S)]
    assert examples
    done = run([sys.executable, "-c", "\n".join(examples)], tmp_path)
    assert done.returncode == 0, done.stderr


def test_the_query_on_a_checkpoint_finds_what_the_result_lists(tmp_path):
    options = {"lang": "eng", "corpus": generate(Recipe("eng", rows=2_000_000), tmp_path), "min_pmi": -1}
    build(tmp_path, work_dir=tmp_path / "phrasemill-data", out=tmp_path / "out.tsv", **options)
    [scored] = tmp_path.glob("phrasemill-data/ScorePhrases/*")
    assert len(list(scored.glob("*.parquet"))) > 1
    [query] = re.findall(r"```sql\n(.*?)\nwhere", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.S)
    found = duckdb.sql(query.replace("phrasemill-data/ScorePhrases/FINGERPRINT", str(scored))).fetchall()
    listed = rows_of((tmp_path / "out.tsv").read_text(encoding="utf-8"))
    assert {(period, phrase, score) for phrase, period, _, score in found} == {
        (int(period), phrase, float(score)) for period, phrase, score in listed
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
