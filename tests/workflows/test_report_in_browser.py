"""The report in headless Chromium, offline."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.running import build, ranked, write_table
from tests.servers.programs import skip_unless_ci
from workflows import BuildReport

pytestmark = pytest.mark.services

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        skip_unless_ci("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, task, viewport):
    """Fails if the page logs anything, throws, opens a dialog or asks for any file but itself."""
    address, troubles = Path(task.output().path).as_uri(), []
    page = browser.new_page(viewport=viewport, offline=True)
    page.set_default_timeout(90_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(str(trouble)))
    page.on("request", lambda request: request.url == address or troubles.append(request.url))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    page.close()
    assert troubles == []


def phrases(page, table="list"):
    return page.locator(f"#{table} button.phrase").all_text_contents()


@pytest.mark.parametrize(("lang", "direction", "viewport"), [("eng", "ltr", DESKTOP), ("heb", "rtl", PHONE)])
def test_a_reader_explores_the_sample(lang, direction, viewport, browser, tmp_path):
    def listed(**options):
        return [row[1] for row in ranked(tmp_path, lang=lang, years="1990", top=12, **options)]

    with opened(browser, build(tmp_path, BuildReport, lang=lang), viewport) as page:
        page.get_by_label("Earlier period").press("Enter")
        expect(page.locator("#list-title")).to_have_text("Top phrases of the 1990s")
        assert phrases(page) == listed(min_count=5)
        page.locator("#common").uncheck()
        assert phrases(page) == listed()
        expect(page.locator("#distribution .annotation")).to_have_text("--min-pmi 0.5")
        page.get_by_label("Measure").select_option("llr")
        best = listed(measure="llr")
        assert phrases(page) == best

        page.locator("#sort-count").press("Enter")
        expect(page.locator("#sort-count")).to_be_focused()
        counts = [int(text.replace(",", "")) for text in page.locator("#list td:nth-child(5)").all_text_contents()]
        assert counts == sorted(counts, reverse=True)

        expect(page.locator("#history .trace")).to_have_count(3)
        fading = page.locator("#fading button.phrase[aria-pressed=false]").first
        name = fading.text_content()
        fading.press("Space")
        expect(page.locator("#history .trace")).to_have_count(4)
        page.get_by_label(f"Remove {name}").press("Enter")
        expect(page.locator("#history .trace")).to_have_count(3)
        assert phrases(page, "new")

        page.get_by_label("Search").fill(best[0].upper())
        assert set(phrases(page)) == {best[0]}
        expect(page.locator("#scatter .point")).to_have_count(100)
        assert page.locator("#list").evaluate("table => getComputedStyle(table).direction") == direction
        assert page.locator("#scatter .annotation").first.text_content().startswith("\u2067") == (direction == "rtl")
        expect(page.locator("#method")).to_contain_text("dropped: not a word")


def test_markup_in_tokens_stays_text(browser, tmp_path):
    pairs = ["</script> <script>alert(1)</script>", "<img/src=x/onerror=alert(1)> <!--", "<b>&amp; %{x}", "{{7*7}} $x$"]
    rows = [(pair, 1990, 40 * 2**place) for place, pair in enumerate(pairs)] + [("x" * 300 + " y", 1980, 900)]
    corpus = write_table(tmp_path / "<i>corpus.tsv", rows)
    with opened(browser, build(tmp_path, BuildReport, corpus=corpus, tokens="raw"), PHONE) as page:
        assert sorted(phrases(page)) == sorted(phrases(page, "new")) == sorted(pairs)
        labels = page.locator("#scatter .annotation").all_text_contents()
        assert len(labels) > 1
        assert set(labels) <= set(pairs)
        page.locator("#history").hover()
        for pair in pairs[1:]:
            expect(page.locator("#history .hoverlayer")).to_contain_text(pair)
        expect(page.locator("h1")).to_have_text("Phrases of <i>corpus.tsv")
        expect(page.locator("img, b, i")).to_have_count(0)


def test_an_undated_corpus_with_a_suspect_pair(browser, tmp_path):
    corpus = write_table(tmp_path / "pairs.tsv", [("phrase", "count"), ("חודש ניםן", 2), ("בית ספר", 1)])
    with opened(browser, build(tmp_path, BuildReport, lang="heb", corpus=corpus), DESKTOP) as page:
        assert phrases(page) == ["חודש ניםן", "בית ספר"]
        expect(page.locator("#list .flag")).to_have_text("final-letter")
        expect(page.locator("#trends")).to_be_hidden()
        expect(page.locator("#left-out")).to_contain_text("need two periods")
