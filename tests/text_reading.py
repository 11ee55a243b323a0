"""Counting texts in tests: through the real task, and in a slow and obvious way."""

import re
import unicodedata
from collections import Counter

from phrasemill.checkpoints.parts import BUCKETS, Dataset
from phrasemill.languages import LANGUAGES
from phrasemill.words import as_word
from tasks.reading import CountTexts, counted
from tests.running import build

HEBREW_PREFIXES = {a + b + c for a in ("", "ו") for b in ("", "ש", "כש") for c in ("", *"הבכלמ", "מה")} - {""}


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def count_files(folder, files, **options):
    """The finished task that the graph would choose to read these files."""
    options = {"lang": "eng", "corpus": write_files(folder / "corpus", files), "work_dir": folder / "work", **options}
    return build(folder, type(counted(CountTexts(**options), 2)), **options)


def cells(task):
    """The count and the volumes of each phrase and period."""
    found = {}
    for row in Dataset(task.checkpoint.work_dir, task.checkpoint.manifest().parts).read(BUCKETS).to_pylist():
        for period, count, volumes in zip(row["periods"], row["counts"], row["volumes"], strict=True):
            before = found.get((row["phrase"], period), (0, 0))
            found[row["phrase"], period] = before[0] + count, before[1] + volumes
    return found


def obvious_cells(documents, lang, words):
    counts, volumes = Counter(), Counter()
    for year, text in documents:
        tokens = obvious_tokens(text, lang)
        windows = [tokens[at : at + words] for at in range(len(tokens) - words + 1)]
        keys = [(" ".join(window), year // 10 * 10) for window in windows if None not in window]
        counts.update(keys)
        volumes.update(set(keys))
    return {key: (count, volumes[key]) for key, count in counts.items()}


def obvious_tokens(text, lang):
    """Words, with None wherever no phrase may cross. It walks the text a character at a time."""
    stop_words = set(LANGUAGES[lang].stop_list.read_text(encoding="utf-8").split())
    text = re.sub(r"\n\s*\n", " ¶ ", re.sub(r"\r\n?", "\n", text))
    text = "".join(c for c in re.sub(r"-[^\S\n]*\n\s*", "-", text) if unicodedata.category(c) != "Cf")
    tokens, at = [], 0
    while at < len(text):
        end = _end_of_word(text, at, lang)
        if end == at:
            tokens += [] if text[at].isspace() else [None]
        else:
            token = text[at:end]
            if tokens and (tokens[-1] or "").endswith(".") and token.istitle() and token.lower() in stop_words:
                tokens.append(None)
            tokens += _hebrew_words(token) if lang == "heb" else [as_word(token, LANGUAGES[lang])]
        at = max(end, at + 1)
    return tokens


def _is_letter(character):
    return bool(character) and (unicodedata.category(character)[0] in "LM" or character.isdecimal())


def _end_of_word(text, start, lang):
    if lang == "eng":
        for end in range(min(start + 12, len(text)), start, -1):
            if text[end - 1] == "." and as_word(text[start:end], LANGUAGES[lang]):
                return end
    joiners = "-’'־" + '"״׳' * (lang == "heb")
    end = start
    while True:
        joiner = "'-" if lang == "heb" and text.startswith("'-", end) else text[end : end + 1]
        after = end + len(joiner)
        if not (
            _is_letter(joiner[:1]) or (end > start and joiner[:1] in joiners and _is_letter(text[after : after + 1]))
        ):
            break
        end = after
    return end + (lang == "heb" and end > start and text[end : end + 1] in ("'", "׳"))


def _hebrew_words(token):
    prefix, _, quoted = token.partition('"')
    if prefix in HEBREW_PREFIXES and len(re.match("[א-ת]*", quoted)[0]) > 1:
        return [None, *_hebrew_words(quoted)]
    words = [as_word(part, LANGUAGES["heb"]) for part in re.split("[-־]", token)]
    return [None] if None in words else words
