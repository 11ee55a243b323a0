"""Each measure's formula as text, to be shown with the numbers filled in. A test works them out again."""

import math
import re
from collections.abc import Callable, Iterator

Numbers = dict[str, float]
Equations = Iterator[tuple[str, str]]
"""Names and their expressions. Each leaves in the numbers any value that the checkpoints do not hold."""

MEANINGS = {
    "c": "the phrase's count",
    "c1": "the counts of its words, each in its place",
    "N": "the count of all phrases",
    "v": "its volumes, or its count where the corpus has none",
    "k1": "the number of distinct phrases with each word in its place",
    "h": "its count as one hyphenated word",
    "b": "its count in the background",
    "B": "the count of all phrases in the background",
    "V": "distinct phrases",
    "VB": "distinct phrases in the background",
    "W": "the count of all words",
    "VW": "distinct words",
    "w": "--phraseness-weight",
    "s": "the upper Clopper-Pearson bound of the rarer side's share",
}
_NAME = re.compile(r"\b[A-Za-z]\w*\b(?!\()")


def worked(measure: str, numbers: Numbers, words: int) -> list[str]:
    """`numbers` holds the symbols of MEANINGS, and the measure's stored scores under their column names."""

    def filled(name: re.Match[str]) -> str:
        text = f"{numbers[name[0]]}" if isinstance(numbers[name[0]], int) else f"{numbers[name[0]]:.9g}"
        return f"({text})" if text.startswith("-") else text

    lines, used = [], set()
    for name, expression in FORMULAS[measure](numbers, words):
        used.update(_NAME.findall(expression))
        steps = dict.fromkeys([expression, _NAME.sub(filled, expression), f"{numbers[name]:.9g}"])
        lines += [f"{'' if place else name:>{len(name)}} = {step}" for place, step in enumerate(steps)]
    legend = {symbol: meaning for symbol, meaning in MEANINGS.items() if symbol in used}
    return [*lines, "", *(f"{symbol.replace('1', '1…'):<5}{meaning}" for symbol, meaning in legend.items())]


def _each(pattern: str, words: int, joint: str = " × ") -> str:
    return joint.join(pattern.replace("#", str(slot + 1)) for slot in range(words))


def _power(base: str, words: int) -> str:
    return base if words == 2 else f"{base}^{words - 1}"


def _npmi(n: Numbers, words: int, word: str = "c#", total: str = "N") -> Equations:
    if all(n[name] == n["c"] for name in _each(word, words, " ").split()):
        n["npmi"] = 1.0
        yield "npmi", "1"
        return
    ratio = n["c"] * n[total] ** (words - 1) / math.prod(n[name] for name in _each(word, words, " ").split())
    n.setdefault("npmi", math.log(ratio) / ((words - 1) * math.log(n[total] / n["c"])))
    scale = f"ln({total} / c)" if words == 2 else f"({words - 1} × ln({total} / c))"
    yield "npmi", f"ln(c × {_power(total, words)} / ({_each(word, words)})) / {scale}"


def _expected(n: Numbers, words: int) -> Equations:
    n["E"] = math.prod(n[f"c{slot + 1}"] for slot in range(words)) / n["N"] ** (words - 1)
    yield "E", f"{_each('c#', words)} / {_power('N', words)}"


def _pmi(n: Numbers, words: int) -> Equations:
    yield from _expected(n, words)
    yield "pmi", "ln(c / E)"


def _t_score(n: Numbers, words: int) -> Equations:
    yield from _expected(n, words)
    yield "t_score", "(c - E) / sqrt(c)"


def _logdice(n: Numbers, words: int) -> Equations:
    yield "logdice", f"14 + log2({words} × c / ({_each('c#', words, ' + ')}))"


def _table(n: Numbers, words: int) -> list[tuple[str, str, float, float]]:
    """Each cell's observed and expected count, as expressions and as numbers."""
    c, x, y, total, e = n["c"], n["c1"], n["c2"], n["N"], n["E"]
    if words > 2:
        return [("c", "E", c, e), ("(N - c)", "(N - E)", total - c, total - e)]
    return [
        ("c", "E", c, e),
        ("(c1 - c)", "(c1 - E)", x - c, x - e),
        ("(c2 - c)", "(c2 - E)", y - c, y - e),
        ("(N - c1 - c2 + c)", "(N - c1 - c2 + E)", total - x - y + c, total - x - y + e),
    ]


def _llr(n: Numbers, words: int) -> Equations:
    yield from _expected(n, words)
    terms = (f"{seen} × ln({seen} / {expected})" for seen, expected, count, _ in _table(n, words) if count)
    yield "llr", f"{-2 if n['c'] < n['E'] else 2} × ({' + '.join(terms)})"


def _chi2(n: Numbers, words: int) -> Equations:
    yield from _expected(n, words)
    terms = (f"1 / {expected}" for _, expected, _, count in _table(n, words) if count > 0)
    yield "chi2", f"{'-' * (n['c'] < n['E'])}(c - E)^2 × ({' + '.join(terms)})"


def _collocation(n: Numbers, words: int) -> Equations:
    yield from _npmi(n, words)
    n["habit"] = 1 - sum(math.log1p(n[f"k{s + 1}"]) / math.log1p(n[f"c{s + 1}"]) for s in range(words)) / words
    yield "habit", f"1 - ({_each('ln(1 + k#) / ln(1 + c#)', words, ' + ')}) / {words}"
    yield "collocation", "npmi × ln(1 + c × v) × habit^1.5 × (1 + 2 × ln(1 + h) / ln(1 + c + h))"


def _keyphrase(n: Numbers, words: int) -> Equations:
    n["p"] = (n["c"] + 1) / (n["N"] + n["V"])
    yield "p", "(c + 1) / (N + V)"
    yield "phraseness", f"p × ln(p / ({_each('(c# + 1) / (W + VW)', words)}))"
    yield "informativeness", "p × ln(p / ((b + 1) / (B + VB)))"
    yield (
        "total",
        "phraseness + informativeness" if n["w"] == 0.5 else "2 × w × phraseness + 2 × (1 - w) × informativeness",
    )


def _distinctive(n: Numbers, words: int) -> Equations:
    for name, own, least in [*((f"m{s + 1}", f"c{s + 1}", "c") for s in range(words)), ("M", "W", "N")]:
        n[name] = max(n[own], n[least])
        yield name, f"max({own}, {least})"
    yield from _npmi(n, words, "m#", "M")
    yield "distinctive", "max(npmi, 0)^2 × ln((c + 1) / (b × N / B + 1)) × ln(1 + c) × ln(1 + v)"


def _log_ratio(n: Numbers, words: int) -> Equations:
    from scipy.special import betainccinv

    from phrasemill.measures.contrast import SIGNIFICANCE

    rising = n["c"] * n["B"] >= n["b"] * n["N"]
    more, less = (n["c"], n["b"]) if rising else (n["b"], n["c"])
    n["s"] = float(betainccinv(less + 1, more, SIGNIFICANCE / n["V"] / 2))
    yield "log_ratio", "max(log2((1 - s) / s × B / N), 0)" if rising else "-max(log2((1 - s) / s × N / B), 0)"


def _log_odds(n: Numbers, words: int) -> Equations:
    n["x"], n["y"] = 2 * n["c"] + n["b"], n["c"] + 2 * n["b"]
    yield "x", "2 × c + b"
    yield "y", "c + 2 × b"
    yield "log_odds", "ln(x × (N + 2 × B - y) / (y × (2 × N + B - x))) / sqrt(1 / x + 1 / y)"


FORMULAS: dict[str, Callable[[Numbers, int], Equations]] = {
    "npmi": _npmi,
    "collocation": _collocation,
    "pmi": _pmi,
    "llr": _llr,
    "logdice": _logdice,
    "t-score": _t_score,
    "chi2": _chi2,
    "keyphrase": _keyphrase,
    "distinctive": _distinctive,
    "log-ratio": _log_ratio,
    "log-odds": _log_odds,
}
