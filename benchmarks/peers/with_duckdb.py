"""Each measure as one DuckDB query."""

import duckdb

from benchmarks.peers.query import BACKGROUND, COUNT_COLUMNS, FOREGROUND, PATTERNS, REL_MIN_PMI, Query

_CSV = "quote='', escape='', header=false, auto_detect=false"


def rows(files: str, layout: str, order: int) -> str:
    """`ngram, year, c` from the files that the parameter `files` names."""
    if layout != "2020":
        counts = ", ".join(f"{name}: 'bigint'" for name in COUNT_COLUMNS[layout])
        return rf"read_csv({files}, delim='\t', {_CSV}, columns={{ngram: 'varchar', year: 'smallint', {counts}}})"
    # Tagged n-grams are dropped before their years are parsed.
    return f"""(
        select ngram, cell[1]::smallint as year, cell[2]::bigint as c from (
            select ngram, string_split(unnest(string_split(line, chr(9))[2:]), ',') as cell from (
                select line, split_part(line, chr(9), 1) as ngram
                from read_csv({files}, delim='\x01', {_CSV}, columns={{line: 'varchar'}}))
            where regexp_matches(ngram, '{PATTERNS[order]}')))"""


def words(sums: str, order: int) -> str:
    """`sums` with the folded `phrase` and its first and last word, less non-words and stop words."""
    return f"""(
        from (select *, lower(ngram) as phrase, split_part(phrase, ' ', 1) as x, split_part(phrase, ' ', {order}) as y
              from ({sums}) where regexp_matches(ngram, '{PATTERNS[order]}'))
        anti join stop sx on x = sx.word anti join stop sy on y = sy.word)"""


def npmi(query: Query) -> str:
    sums = f"select ngram, year // 10 * 10 as decade, sum(c)::bigint as c from {rows('$bigrams', query.layout, 2)}"
    return f"""
        pairs as materialized (
            select x, y, decade, sum(c)::bigint as c from {words(f"{sums} group by all", 2)} group by all),
        firsts as materialized (select x, decade, sum(c)::double as c1 from pairs group by all),
        seconds as (select y, decade, sum(c)::double as c2 from pairs group by all),
        totals as (select decade, sum(c1) as n from firsts group by all),
        scores as materialized (
            select decade, x, y, if(c = c1 and c = c2, 1, ln(c * n / (c1 * c2)) / ln(n / c)) as npmi
            from pairs join firsts using (x, decade) join seconds using (y, decade) join totals using (decade))
        select decade, x || ' ' || y, npmi
        from scores join (select decade, sum(npmi) as s from scores group by all) using (decade)
        where npmi >= {query.min_pmi} or (s > 0 and npmi / s >= {REL_MIN_PMI}) order by decade, npmi desc"""


def keyphrase(query: Query) -> str:
    pair_sums = f"""
        select ngram, sum(if(year >= {FOREGROUND[0]}, c, 0))::bigint as fg, sum(c)::bigint - fg as bg
        from {rows("$bigrams", query.layout, 2)} where year between {BACKGROUND[0]} and {FOREGROUND[1]} group by all"""
    word_sums = f"""
        select ngram, sum(c)::bigint as c from {rows("$unigrams", query.layout, 1)}
        where year between {FOREGROUND[0]} and {FOREGROUND[1]} group by all"""
    return f"""
        pairs as materialized (
            select x, y, sum(fg)::bigint as fg, sum(bg)::bigint as bg from {words(pair_sums, 2)} group by all),
        unigrams as materialized (select x as word, sum(c)::bigint as c from {words(word_sums, 1)} group by all),
        scores as (
            select x || ' ' || y as phrase, (fg + 1) / fg_size as p,
                p * ln(p * size * size / (coalesce(ux.c, 0) + 1) / (coalesce(uy.c, 0) + 1)) as phraseness,
                p * ln(p * bg_size / (bg + 1)) as informativeness
            from pairs left join unigrams ux on x = ux.word left join unigrams uy on y = uy.word,
                (select sum(fg + sign(fg))::double as fg_size, sum(bg + sign(bg))::double as bg_size from pairs),
                (select sum(c + 1)::double as size from unigrams)
            where fg > 0)
        select phrase, phraseness + informativeness as total, phraseness, informativeness
        from scores order by total desc"""


def run(query: Query) -> None:
    parameters = {"bigrams": query.bigrams, "stop": " ".join(query.stop_words), "out": query.out}
    if query.measure == "keyphrase":
        parameters["unigrams"] = query.unigrams
    select = {"npmi": npmi, "keyphrase": keyphrase}[query.measure](query)
    duckdb.connect(config={"autoinstall_known_extensions": False, "preserve_insertion_order": False}).execute(
        f"""copy (with stop as (select unnest(string_split($stop, ' ')) as word), {select})
            to $out (delimiter '\t', header false)""",
        parameters,
    )


if __name__ == "__main__":
    run(Query.from_command_line())
