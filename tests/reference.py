"""The whole pipeline, slowly and obviously. Rows are (n-gram, year, count)."""

import math
from collections import Counter

from phrasemill.languages import LANGUAGES
from phrasemill.words import as_word, fold

TAGS = ["NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".", "START", "END", "ROOT"]


def usable(rows, words, lang, tokens, stop_words):
    for ngram, year, count in rows:
        parts = ngram.split(" ")
        if any(part == f"_{tag}_" or part.endswith(f"_{tag}") for part in parts for tag in TAGS):
            continue
        if tokens == "words":
            parts = [as_word(part, LANGUAGES[lang]) for part in parts]
        if count and len(parts) == words and all(parts) and not any(fold(part) in stop_words for part in parts):
            yield tuple(parts), year, count


def npmi_rows(rows, lang, tokens, stop_words, period, min_pmi, rel_min_pmi, min_count, top):
    periods = {}
    for pair, year, count in usable(rows, 2, lang, tokens, stop_words):
        periods.setdefault("all" if period == "all" else year - year % period, Counter())[pair] += count
    result = []
    for decade, pairs in sorted(periods.items()):
        total, scores = pairs.total(), {}
        for (x, y), c in pairs.items():
            c1 = sum(count for pair, count in pairs.items() if pair[0] == x)
            c2 = sum(count for pair, count in pairs.items() if pair[1] == y)
            scores[x, y] = 1.0 if c == c1 == c2 else math.log(c * total / (c1 * c2)) / math.log(total / c)
        score_sum = math.fsum(scores.values())
        listed = [
            (str(decade), " ".join(pair), score, pairs[pair])
            for pair, score in scores.items()
            if pairs[pair] >= min_count and (score >= min_pmi or (score_sum > 0 and score / score_sum >= rel_min_pmi))
        ]
        result += [row[:3] for row in sorted(listed, key=lambda row: (-row[2], -row[3], row[1].encode()))[:top]]
    return result


def keyphrase_rows(rows, unigram_rows, lang, tokens, stop_words, foreground, background, min_count, top):
    def counted(rows, words, years):
        counts = Counter()
        for key, year, count in usable(rows, words, lang, tokens, stop_words):
            if year in years:
                counts[key] += count
        return counts

    def smoothed(count, total, types):
        return (count + 1) / (total + types)

    front, back = counted(rows, 2, foreground), counted(rows, 2, background)
    unigrams = counted(unigram_rows or [], 1, foreground)

    def word_probability(word, slot):
        if unigram_rows:
            return smoothed(unigrams[word,], unigrams.total(), len(unigrams))
        count = sum(count for pair, count in front.items() if pair[slot] == word)
        return smoothed(count, front.total(), len({word for pair in front for word in pair}))

    listed = []
    for pair, count in front.items():
        p = smoothed(count, front.total(), len(front))
        phraseness = p * math.log(p / (word_probability(pair[0], 0) * word_probability(pair[1], 1)))
        informativeness = p * math.log(p / smoothed(back[pair], back.total(), len(back)))
        if count >= min_count:
            listed.append((" ".join(pair), phraseness + informativeness, phraseness, informativeness, count))
    return [row[:4] for row in sorted(listed, key=lambda row: (-row[1], -row[4], row[0].encode()))[:top]]
