"""`phrasemill explain` and `phrasemill collocates` agree with the result that the run wrote."""

import math
import random
import re
import sys
from pathlib import Path

import pytest

from phrasemill.measures import MEASURES
from tests.running import build, ranked, run, write_table
from workflows import BuildReport, cli


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    def ask(*arguments):
        monkeypatch.setattr(sys, "argv", ["phrasemill", *arguments, f"--work-dir={tmp_path / 'work'}"])
        capsys.readouterr()
        cli.main()
        return capsys.readouterr().out

    return ask


@pytest.fixture
def corpus(tmp_path):
    """Small counts, so that many scores tie."""
    chance, words = random.Random(5), ["ka", "kb", "kc", "kd", "ke", "kf", "kg"]
    rows = [
        (f"{first} {second}", year, chance.choice([1, 1, 2, 2, 3, 90]), chance.randint(1, 3))
        for first in words
        for second in words
        for year in (1975, 1995)
        if chance.random() < 0.6
    ]
    rows += [(pair, 1995, 2, 2) for pair in ("lone pair", "far apart", "zed zed")]
    return write_table(tmp_path / "pairs.tsv", [*rows, ("the house", 1995, 7, 1), ("old days", 1975, 4, 1)])


def check_arithmetic(text):
    """Work out each formula as it is printed, and return the last value."""
    names = {"ln": math.log, "log2": math.log2, "sqrt": math.sqrt}
    equations = re.findall(r"^\w+ = .*\n +=(.*)\n += (.*)$", text, re.MULTILINE)
    for filled, value in equations:
        assert eval(filled.replace("×", "*").replace("^", "**"), names) == pytest.approx(float(value), 1e-5, 1e-6), text
    return float(re.findall(r"= (\S+)\n\n", text)[-1])


@pytest.mark.parametrize("measure", MEASURES)
def test_every_formula_comes_to_the_listed_score_and_rank(measure, corpus, tmp_path, ask):
    rows = ranked(tmp_path, corpus=corpus, measure=measure, min_pmi=-1, min_count=2, min_volumes=2)
    compares = MEASURES[measure].compares
    rows = rows if compares else [row[1:] for row in rows if row[0] == "1990"]
    assert len(rows) > 8
    for rank, (phrase, score, *_) in enumerate(rows, 1):
        text = ask("explain", phrase.upper(), "--year=1995")
        assert check_arithmetic(text) == pytest.approx(float(score))
        assert re.search(rf"^Rank {rank}\.$" if compares else rf"^ +1990 .* rank {rank}$", text, re.MULTILINE), text


@pytest.mark.parametrize("measure", MEASURES)
def test_longer_phrases_and_their_fragments(measure, tmp_path, ask):
    texts = {
        1980: "Big tree. Old stone wall. Old stone age. " * 2,
        1990: "Red hot pepper. Red hot pepper. Big hot tree. " * 3,
    }
    for year, text in texts.items():
        write_table(tmp_path / "texts" / f"{year}.txt", [[text]])
    rows = ranked(tmp_path, corpus=tmp_path / "texts", measure=measure, max_words=3, min_pmi=-1)
    [score] = [row[row.index("red hot pepper") + 1] for row in rows if "red hot pepper" in row]
    assert check_arithmetic(ask("explain", "red hot pepper")) == pytest.approx(float(score))
    assert "gave way to a longer phrase" in ask("explain", "hot pepper")
    assert "red hot pepper" in ask("collocates", "hot")


@pytest.mark.parametrize(
    ("options", "phrase", "rule"),
    [
        ({}, "the house", "'the' is on the stop list"),
        ({}, "never seen", "does not occur in the corpus"),
        ({}, "route 66", "'66' is not a word of English"),
        ({}, "house_NOUN boat", "part-of-speech tag"),
        ({}, "one two three", "it has 3 words"),
        ({"tokens": "raw"}, "Lone Pair", "does not occur in the corpus, as written"),
        ({"min_count": 3}, "lone pair", "below --min-count 3"),
        ({"min_volumes": 3}, "lone pair", "below --min-volumes 3"),
        ({"years": "1970-1979"}, "lone pair", "outside --years 1970-1979"),
        ({"min_pmi": 1.5, "rel_min_pmi": 9}, "lone pair", "below --min-pmi 1.5, and "),
        ({"top": 1}, "lone pair", "rank 2 is past --top 1"),
        ({"measure": "keyphrase"}, "old days", "does not occur in the foreground, 1990-1999"),
    ],
)
def test_a_missing_pair_gets_the_rule_that_removed_it(options, phrase, rule, corpus, tmp_path, ask):
    build(tmp_path, corpus=corpus, **options)
    corpus.unlink()
    assert rule in ask("explain", phrase)


def test_a_grouped_hebrew_form(tmp_path, ask):
    corpus = write_table(tmp_path / "pairs.tsv", [("חבר הכנסת", 1990, 9), ("לחבר הכנסת", 1990, 2)])
    build(tmp_path, lang="heb", corpus=corpus, group_prefixes=1)
    assert "--group-prefixes counts it" in ask("explain", "לחבר הכנסת")
    assert re.search(r"1990 +11 .* rank 1", ask("explain", "חָבֵר הכנסת"))


@pytest.mark.parametrize("measure", ["llr", "distinctive"])
def test_collocates_are_the_best_listed_phrases_with_the_word(measure, corpus, tmp_path, ask):
    rows = ranked(tmp_path, corpus=corpus, measure=measure, years="1990-1999")
    phrases = [row[0 if MEASURES[measure].compares else 1] for row in rows]
    lines = ask("collocates", "KA", "--top=4", "--min-count=1", "--years=1995").splitlines()[3:]
    assert [line[-5:] for line in lines] == [phrase for phrase in phrases if "ka" in phrase.split()][:4]


def test_collocates_hide_rare_phrases_unless_all_are(corpus, tmp_path, ask):
    build(tmp_path, BuildReport, corpus=corpus)
    assert {line.split()[2] for line in ask("collocates", "ka").splitlines()[3:]} == {"90"}
    assert "lone pair" in ask("collocates", "pair")
    with pytest.raises(SystemExit, match="no scored phrase holds 'the'"):
        ask("collocates", "the")


def test_control_codes_in_raw_tokens_do_not_reach_the_terminal(tmp_path, ask):
    build(tmp_path, corpus=write_table(tmp_path / "pairs.tsv", [("ka \x1b[2J", 1990, 9)]), tokens="raw")
    assert r"ka \x1b[2J" in ask("collocates", "ka")


def test_without_a_run(ask):
    with pytest.raises(SystemExit, match="no run has finished"):
        ask("explain", "white house")


def test_answers_load_no_pandas(corpus, tmp_path):
    work_dir = Path(build(tmp_path, corpus=corpus).work_dir)
    script = f"""
import sys
from workflows import cli
for question in (["explain", "lone pair"], ["collocates", "ka"]):
    sys.argv[1:] = [*question, "--work-dir={work_dir}"]
    cli.main()
assert "pandas" not in sys.modules
"""
    done = run([sys.executable, "-c", script], tmp_path)
    assert done.returncode == 0, done.stderr
