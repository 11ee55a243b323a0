"""Longer phrases, prefixes, flags and our own measures, slowly and obviously.

A table maps (phrase, period) to a Counter of `count` and `volumes`. A phrase is a tuple of words.
"""

import math
import re
from collections import Counter, defaultdict

from phrasemill.prefixes import PREFIXES


def table(rows, words, stop_words=()):
    cells = defaultdict(Counter)
    for ngram, year, count, volumes in rows:
        phrase = tuple(ngram.split())
        if len(phrase) == words and phrase[0] not in stop_words and phrase[-1] not in stop_words:
            cells[phrase, year - year % 10].update(count=count, volumes=volumes)
    return dict(cells)


def in_period(cells, period):
    return Counter({phrase: cell["count"] for (phrase, when), cell in cells.items() if when == period})


def totals(cells):
    return sum((Counter({phrase: cell["count"]}) for (phrase, _), cell in cells.items()), Counter())


def slots(phrase, counts):
    """For each word, the counts of the phrases that hold it in the same place."""
    return [[c for other, c in counts.items() if other[slot] == word] for slot, word in enumerate(phrase)]


def npmi(phrase, counts):
    c, n, sums = counts[phrase], counts.total(), list(map(sum, slots(phrase, counts)))
    gaps = len(phrase) - 1
    return 1.0 if max(sums) == c else max(-1, math.log(c * n**gaps / math.prod(sums)) / (gaps * math.log(n / c)))


def collocation(cells):
    scores, periods = {}, {period: in_period(cells, period) for period in {period for _, period in cells}}
    for (phrase, period), cell in cells.items():
        c, counts = cell["count"], periods[period]
        habit = sum(1 - math.log(1 + len(s)) / math.log(1 + sum(s)) for s in slots(phrase, counts)) / len(phrase)
        joined = "-".join(phrase)
        h = sum(n for other, n in counts.items() if other[0] == joined and joined.count("-") < len(phrase))
        evidence, spelling = math.log(1 + c * (cell["volumes"] or c)), 1 + 2 * math.log(1 + h) / math.log(1 + c + h)
        scores[phrase, period] = npmi(phrase, counts) * evidence * habit**1.5 * spelling
    return scores


def distinctive(cells, foreground, background):
    now, before, scores = in_period(cells, foreground), in_period(cells, background), {}
    for phrase, f in now.items():
        rise = math.log((f + 1) / (before[phrase] * now.total() / before.total() + 1))
        evidence = math.log(1 + f) * math.log(1 + (cells[phrase, foreground]["volumes"] or f))
        scores[phrase, foreground] = max(npmi(phrase, now), 0) ** 2 * rise * evidence
    return scores


def fragments(cells):
    return {
        (part, period)
        for (part, period), cell in cells.items()
        for (whole, when), longer in cells.items()
        if when == period and len(whole) > len(part) and longer["count"] >= max(3, 0.75 * cell["count"])
        if any(whole[start : start + len(part)] == part for start in range(len(whole)))
    }


def grouped(cells):
    ever = totals(cells)

    def base_of(phrase):
        for prefix in sorted(PREFIXES["heb"], key=len, reverse=True):
            base = (phrase[0].removeprefix(prefix), *phrase[1:])
            if phrase[0].startswith(prefix) and len(base[0]) > 1:
                kinds = {other[-1] for other in PREFIXES["heb"] if (other + base[0], *base[1:]) in ever}
                if ever[phrase] <= ever[base] * (4 if len(kinds) > 1 else 1):
                    return base_of(base)
        return phrase

    result = defaultdict(Counter)
    for (phrase, period), cell in cells.items():
        result[base_of(phrase), period].update(cell)
    return dict(result)


def flags(cells, all_pairs):
    pairs, ever, periods = totals(all_pairs), totals(cells), sorted({period for _, period in cells})
    sizes, everything = {period: in_period(cells, period).total() for period in periods}, ever.total()

    def count(word):
        return max(map(sum, slots((word, word), pairs)))

    def with_s(word):
        places = [place for place, letter in enumerate(word[:-1]) if letter == "f"]
        return [word[:place] + "s" + word[place + 1 :] for place in places] + [word[:-1].replace("f", "s") + word[-1]]

    def misread(x, y):
        c, rarer = pairs[x, y], min(count(x), count(y))
        readings = [((s, y), x, s) for s in with_s(x)] + [((x, s), y, s) for s in with_s(y)]
        return {
            "split-word": count(x + y) >= max(rarer, 3 * c) and 2 * c >= rarer,
            "long-s": any(pairs[pair] > c and count(s) >= 100 * count(f) for pair, f, s in readings),
        }

    result = {}
    for (phrase, period), cell in cells.items():
        c, elsewhere = cell["count"], ever[phrase] - cell["count"]
        risen = c * (everything - sizes[period]) >= 10 * elsewhere * sizes[period]
        found = {
            "few-volumes": c >= 10 and 0 < cell["volumes"] < 3,
            "burst": c >= max(10, 0.9 * ever[phrase]) and risen and period in periods[1:-1],
            **(misread(*phrase) if len(phrase) == 2 else {}),
            "final-letter": re.search("[ךםןףץ][א-ת]", " ".join(phrase)),
        }
        result[phrase, period] = " ".join(name for name, holds in found.items() if holds)
    return result
