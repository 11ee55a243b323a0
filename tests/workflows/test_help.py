"""The help, the refusal of what is misspelt, and the generated page of options."""

import shlex
import sys
from pathlib import Path

import pytest

from tests.running import BIN, run
from workflows import RankPhrases, cli
from workflows.help import EXAMPLES
from workflows.reference import reference


def test_the_page_of_options_is_current():
    page = Path(__file__).parents[2] / "docs" / "options.md"
    assert page.read_text("utf-8") == "\n".join(reference()) + "\n", (
        "run python -m workflows.reference > docs/options.md"
    )


def test_luigis_help_gives_each_option_once(tmp_path):
    done = run([BIN / "luigi", "--module", "workflows", "RankPhrases", "--help"], tmp_path)
    listed = [line.split()[0] for line in done.stdout.splitlines() if line.startswith("  --")]
    names = set(RankPhrases.get_param_names()) - {"run_id"}
    assert (done.returncode, listed[0]) == (0, "--lang")
    assert sorted(listed) == sorted("--" + name.replace("_", "-") for name in names)


def test_luigi_takes_no_misspelt_option_for_an_abbreviation(tmp_path):
    done = run([BIN / "luigi", "--module", "workflows", "RankPhrases", "--lang", "eng", "--min-coun", "2"], tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Did you mean --min-count?" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explian x", "Did you mean explain?"),
        ("rank --lang eng --mesure llr", "Did you mean --measure?"),
        ("rank --lang english", "Did you mean eng?"),
        ("report --lang eng --out report.pdf", "ends in .html"),
        ("trends --lang eng --measure llr", "FindTrends has no option --measure"),
        ("extract 0.5 0.2 heb 1 --tpo 3", "Did you mean --top?"),
        ("extract 0.5 0.2 heb 1 extra", "unrecognized arguments: extra"),
        ("collocates war peace", "unrecognized arguments: peace"),
        ("collocates war --top none", "expected a whole number"),
        ("", "first steps"),
    ],
)
def test_mistakes_are_refused_with_advice(arguments, message, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["phrasemill", *arguments.split()])
    with pytest.raises(SystemExit) as refusal:
        cli.main()
    assert refusal.value.code
    assert message in f"{refusal.value.code}{capsys.readouterr().err}"


def test_the_examples_in_the_help_are_valid():
    for task, examples in EXAMPLES.items():
        for words in map(shlex.split, examples):
            given = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
            assert task(**given).run_id.root


def test_the_first_steps_work(tmp_path):
    rank, explain, _ = (shlex.split(line)[1:] for line in cli._FIRST_STEPS.splitlines() if line.startswith("  "))
    assert run([BIN / "phrasemill", *rank, "--local-scheduler"], tmp_path).returncode == 0
    assert "rank " in run([BIN / "phrasemill", *explain], tmp_path).stdout
