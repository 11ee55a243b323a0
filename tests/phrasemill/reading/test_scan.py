import random
import re
from collections import Counter

import pytest

from phrasemill.periods import WHOLE_CORPUS, period_of
from phrasemill.reading.layouts import BY_FIELDS, DECADE_COUNTS, GOOGLE_2020
from phrasemill.reading.scan_ngrams import TAGS
from phrasemill.reading.scanner import SPARE, Scanner
from phrasemill.reading.streams import Unreadable

LAYOUTS = [*BY_FIELDS.values(), GOOGLE_2020]
PIECES = ["a", "b", "the", " ", " ", '"', '""', "בית", "é", "™", "😀", ",", "7", "x" * 31, "ש" * 16]
PIECES += ["_", "_", "X", "_X", "_NOUN", "_START_", "_.", "_noun"]
TAG = re.compile(r"_{0}( |$)|(^| )_{0}_( |$)".format(f"({'|'.join(map(re.escape, TAGS))})"))
DAMAGE = [b"\t", b"\r", b"\n", b",", b"-", b"", b"\xff", b"\xd7", b"\x90", b"\0", b"9" * 19, b" ", b"/", b":"]


def obvious_text(text, layout, quoted):
    trimmed = text.strip(" ")
    if match := re.fullmatch(r'"((?:[^"]|"")*)"', trimmed):
        inner = match[1].replace('""', '"')
        if layout.quoted:
            return inner
        if (quoted and not re.fullmatch(" +", inner)) or re.search(r'[^\0-@]"[^\0-@]', inner):
            return inner.strip(" ")
    return text if layout.quoted and " " not in trimmed else trimmed


def obvious_row(line, layout):
    """The text and its groups of named numbers, or None."""
    try:
        text, *fields = line.decode().removesuffix("\r").split("\t")
    except UnicodeDecodeError:
        return None
    groups = []
    for group in [field.split(",") for field in fields] if layout.repeats else [fields]:
        if len(group) != len(layout.numbers) or not all(re.fullmatch("[0-9]+", number) for number in group):
            return None
        numbers = dict(zip(layout.numbers, map(int, group), strict=True))
        if numbers.get("year", 0) > 2999 or max(numbers.values()) >= 2**63:
            return None
        groups.append(numbers)
    return (text, groups) if groups else None


def random_text(rng, layout):
    lines = []
    for _ in range(60):
        text = "".join(rng.choices(PIECES, k=rng.randrange(5)))
        text = f'"{text}"' if rng.random() < 0.2 else text
        for _ in range(rng.randint(1, 5)):
            groups = [
                [str(rng.randint(1985, 2003) if name == "year" else rng.randrange(10 ** rng.choice([1, 1, 4, 5, 15])))
                 for name in layout.numbers]
                for _ in range(rng.randint(1, 9) if layout.repeats else 1)
            ]  # fmt: skip
            line = "\t".join([text, *map(("," if layout.repeats else "\t").join, groups)]).encode()
            if rng.random() < 0.2:
                at = rng.randint(0, len(line))
                line = line[:at] + rng.choice(DAMAGE) + line[at + rng.randrange(2) :]
            lines.append(line + rng.choice([b"\n", b"\n", b"\r\n"]))
    return b"".join(lines)


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
def test_scan_agrees_with_an_obvious_reader(layout):
    for seed in range(40):
        rng = random.Random(seed)
        text, width, quoted = random_text(rng, layout), rng.choice([0, 1, 10]), rng.random() < 0.5
        expected, set_aside, zero_counts, tagged = Counter(), [], 0, 0
        for index, line in enumerate(text.split(b"\n")[:-1]):
            if (row := obvious_row(line, layout)) is None:
                set_aside.append((index, line))
                continue
            counted = [numbers for numbers in row[1] if numbers["count"]]
            zero_counts += not counted
            key = obvious_text(row[0], layout, quoted)
            if TAG.search(key):
                tagged += bool(counted)
                continue
            expected[key, "rows"] += bool(counted)
            for numbers in counted:
                period = period_of(numbers["year"], width) if layout.dated else WHOLE_CORPUS
                expected[key, period, "counts"] += numbers["count"]
                expected[key, period, "volumes"] += numbers.get("volumes", 0)

        # The spare bytes look like more rows, as they do in a reused buffer.
        scanner = Scanner(width)
        scanned = scanner.scan(bytearray(text + text[:SPARE]), len(text), layout, quoted=quoted)
        (series, rows), found = scanner.take(), Counter()
        for index, key in enumerate(series.keys.to_pylist()):
            found[key, "rows"] += int(rows[index])
            for cell in range(series.offsets[index], series.offsets[index + 1]):
                for name in ("counts", "volumes"):
                    found[key, int(series.periods[cell]), name] += int(series.values[name][cell])
        assert found == expected, seed
        assert [(index, text[start:end]) for index, start, end in scanned.set_aside] == set_aside, seed
        assert (scanned.lines, scanned.zero_counts, scanned.tagged) == (text.count(b"\n"), zero_counts, tagged), seed


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
@pytest.mark.parametrize("ngram", [b"a b", b"a_NOUN b"])
def test_damage_is_found_at_every_place_in_a_row(layout, ngram):
    rng, lines = random.Random(0), []
    for _ in range(6):
        groups = [
            [str(rng.randint(1500, 2019) if name == "year" else rng.randrange(10 ** rng.choice([1, 2, 3, 7])))
             for name in layout.numbers]
            for _ in range(12 if layout.repeats else 1)
        ]  # fmt: skip
        cells = "".join("\t" + ("," if layout.repeats else "\t").join(group) for group in groups).encode()
        lines += [
            ngram + cells[:at] + damage + cells[at + replaced :]
            for at in range(1, len(cells) + 1)
            for damage in (*DAMAGE, b"3")
            for replaced in (0, 1, 2)
            if damage != b"\n"
        ]
    text = b"\n".join([*lines, b""])
    scanned = Scanner(10).scan(bytearray(text + bytes(SPARE)), len(text), layout)
    rows = [obvious_row(line, layout) for line in lines]
    assert scanned.set_aside[:, 0].tolist() == [index for index, row in enumerate(rows) if row is None]
    assert scanned.zero_counts == sum(not any(group["count"] for group in row[1]) for row in rows if row)


def rows_in(*texts):
    scanner = Scanner(10)
    for text in texts:
        scanner.scan(bytearray(text + bytes(SPARE)), len(text), DECADE_COUNTS)
    return scanner.take()


def test_the_rows_of_ever_longer_texts_are_all_kept():
    series, _ = rows_in(*(f"word {size}\t1990\t{size}\n".encode() * 2**size for size in range(1, 12)))
    assert series.keys.to_pylist() == [f"word {size}" for size in range(1, 12)]
    assert series.values["counts"].tolist() == [size * 2**size for size in range(1, 12)]


def test_a_run_is_one_row_with_a_cell_for_each_period():
    text = b"a b\t1990\t1\na b\t1999\t2\na b\t2000\t4\na bc\t2000\t8\n"
    series, rows = rows_in(text)
    assert series.keys.to_pylist() == ["a b", "a bc"]
    assert series.offsets.tolist() == [0, 2, 3]
    assert series.periods.tolist() == [1990, 2000, 2000]
    assert series.values["counts"].tolist() == [3, 4, 8]
    assert rows.tolist() == [3, 1]


@pytest.mark.parametrize("short_rows", [1, 2])
def test_short_cells_may_fill_a_sum_but_not_pass_it(short_rows):
    text = (
        b"a long pair\t1990\t%d\n" % (2**63 - 10) + short_rows * b"a long pair\t1991\t9\n" + b"a long pair\t2000\t1\n"
    )
    if short_rows == 1:
        assert rows_in(text).ngrams.values["counts"].tolist() == [2**63 - 1, 1]
    else:
        with pytest.raises(Unreadable, match="64 bits"):
            rows_in(text)


def test_utf8_is_judged_as_python_judges_it():
    seconds = (0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0)
    tails = (b"", b"\x80", b"a", b"\xbf\xbf", b"\x80a", b"\x80\x80\x80")
    texts = [
        start + bytes([lead, second]) + tail
        for start in (b"", b"x" * 29)
        for lead in range(0x7F, 0x100)
        for second in seconds
        for tail in tails
    ]
    text = b"".join(text + b"\t1990\t1\n" for text in texts)
    series, _ = rows_in(text)
    valid = [text.decode() for text in texts if text.decode(errors="ignore").encode() == text]
    assert series.keys.to_pylist() == valid
