"""Random texts, in random forms and under tiny budgets, give what the obvious tokeniser gives."""

import csv
import gzip
import io
import json
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from phrasemill.budget import Budget
from phrasemill.reading.shards import split
from tests.text_reading import cells, count_files, obvious_cells

WORDS = {
    "eng": "the The of We new New YORK york ﬁne fine Café don’t don't well-known U.S. Mr. st. 1999 B52 שלום co\u00adop",
    "heb": 'של שֶׁל סֵפֶר ספר בית \u200fבית היו״ר היו"ר ש"ס וכו\' ג׳ירפה בני-אדם בני־אדם ב-1990 ן word ה"עליהום"',
}
BETWEEN = [" "] * 30 + ["\n", " \n ", "\r\n", "\t", "\u00a0", "\u2009", "-\n", "\n\n", "\r\n \r\n", ". ", ", ", "? "]
BETWEEN += [" (", ") ", "—", "--", " - ", "… ", "™ ", "/", ' "', '" ', ";"]


def random_documents(rng, lang):
    def text():
        words = rng.choices(WORDS[lang].split(), k=rng.choice([0, 1, 5, 60, 60, 900]))
        return "".join(word + rng.choice(BETWEEN) for word in words)

    return [(rng.randrange(1975, 2005), text()) for _ in range(24)]


def as_files(rng, documents):
    pack = [bytes, bytes, gzip.compress]
    encodings = ["utf-8", "utf-8", "utf-8-sig", "utf-16"]
    return {
        f"{year}/text{n}.txt": rng.choice(pack)(text.encode(rng.choice(encodings)))
        for n, (year, text) in enumerate(documents)
    }


def as_zip(rng, documents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number, (year, text) in enumerate(documents):
            archive.writestr(f"{year}-{number}.txt", text)
    return {"texts.zip": packed.getvalue()}


def as_csv(rng, documents):
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t")).writerows([("year", "text"), *documents])
    return {"texts.csv": text.getvalue()}


def as_json_lines(rng, documents):
    lines = (json.dumps({"text": text, "date": f"{year}-05-06"}, ensure_ascii=year % 2) for year, text in documents)
    return {"texts.jsonl": "\n".join(lines)}


def as_parquet(rng, documents):
    packed = io.BytesIO()
    pq.write_table(pa.table(list(zip(*documents, strict=True)), ["year", "text"]), packed, row_group_size=5)
    return {"texts.parquet": packed.getvalue()}


@pytest.mark.parametrize("form", [as_files, as_zip, as_csv, as_json_lines, as_parquet])
@pytest.mark.parametrize("seed", range(6))
def test_counts_and_volumes_are_those_of_the_obvious_tokeniser(tmp_path, monkeypatch, form, seed):
    rng = random.Random(f"{form.__name__} {seed}")
    lang, words = ("eng", "heb")[seed % 2], rng.choice([1, 2, 2, 3, 5])
    documents = random_documents(rng, lang)
    budget = Budget(threads=2, partition_bytes=(30_000, 30_000, 10**7)[seed % 3])
    monkeypatch.setattr("tasks.engines.budget_for", lambda *_: budget)
    monkeypatch.setattr("phrasemill.texts.batching.MARGIN", 500)
    monkeypatch.setattr("phrasemill.reading.decoding._CHARACTERS_AT_A_TIME", 701)
    if seed > 2:
        monkeypatch.setattr("phrasemill.texts.shards.GROUP_BYTES", 4_000)
        monkeypatch.setattr("phrasemill.texts.shards.split", lambda file: split(file, 3_001))

    task = count_files(tmp_path, form(rng, documents), lang=lang, words=words)

    expected = obvious_cells(documents, lang, words)
    assert cells(task) == expected
    tally = task.checkpoint.manifest().record.tally
    assert tally["documents"]["read"] == len(documents)
    assert tally["rows"]["kept"] == sum(count for count, _ in expected.values())
    assert tally["rows"]["read"] == tally["rows"]["kept"] + tally["dropped"].total()
