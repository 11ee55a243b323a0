import shutil
from urllib.parse import urlsplit

import psutil
import pytest

from tests.operating import STEPS, Background, assert_refused, phrasemill, usual, wait_until, write_corpus
from tests.running import BIN, flags, run


def usual_command(folder, **options):
    return [BIN / "luigi", "--module", "workflows", "RankPhrases", *flags(**usual(folder, **options))]


@pytest.fixture
def running(tmp_path, luigid, release):
    with Background(usual_command(tmp_path, corpus="google-2020", top=5), tmp_path) as process:
        wait_until(lambda: any(task.get("progress_percentage") for task in luigid.tasks("RUNNING")))
        yield process


def test_the_scheduler_shows_the_graph_and_progress_and_keeps_a_history(luigid, release, running):
    [task] = luigid.tasks("RUNNING")
    assert task["display_name"].startswith("AggregateDecades(corpus=google-2020, lang=eng, run_id=")
    assert "memory" not in task["display_name"]
    assert 0 < task["progress_percentage"] < 100
    assert "/s, about" in task["status_message"]
    assert {task["name"] for task in luigid.tasks("PENDING")} == STEPS - {"AggregateDecades"}
    release.gate.set()
    assert f"Scheduler: luigid at {luigid.address}" in running.finish()
    assert {task["name"] for task in luigid.tasks("DONE")} == STEPS
    assert "RankPhrases" in luigid.page("/history")
    listening = [c.laddr.ip for c in psutil.Process(luigid.pid).net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]


@pytest.mark.services
def test_a_browser_shows_the_running_task_and_the_graph(tmp_path, luigid, running):
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=offline).new_page()
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        expect.set_options(timeout=60_000)
        page.goto(luigid.address)
        expect(page.locator("#taskTable tbody tr")).to_have_count(len(STEPS))
        page.screenshot(path=tmp_path / "tasks.png")
        page.locator("#taskTable tbody tr", has_text="RUNNING").locator(".statusMessage").click()
        expect(page.locator("#statusMessageModal")).to_contain_text("left")
        expect(page.locator("#statusMessageModal .progress-bar")).to_contain_text("%")
        page.screenshot(path=tmp_path / "status.png", animations="disabled")
        page.reload()
        page.locator("#taskTable tbody tr", has_text="RankPhrases").locator("a[href*=graph]").click()
        for step in STEPS:
            expect(page.locator("#graphPlaceholder svg")).to_contain_text(step)
        page.screenshot(path=tmp_path / "graph.png")


def test_a_deleted_result_is_remade_at_once_and_a_failure_is_shown(tmp_path, luigid):
    corpus = write_corpus(tmp_path)
    for _ in range(2):
        assert run(usual_command(tmp_path), tmp_path).returncode == 0
        (tmp_path / "out.tsv").unlink()
    shutil.rmtree(corpus)
    assert_refused(run(usual_command(tmp_path), tmp_path), "does not exist")
    assert [task["name"] for task in luigid.tasks("FAILED")] == ["RankPhrases"]


def test_a_step_outlives_the_scheduler_and_is_kept(tmp_path, luigid, release):
    (tmp_path / "luigi.cfg").write_text("[core]\nrpc_retry_wait = 0\n")
    with Background(usual_command(tmp_path, corpus="google-2020"), tmp_path) as process:
        assert release.reached.wait(120)
        luigid.terminate()
        assert luigid.wait(60) == 0
        process.wait_for("Failed connecting")
        release.gate.set()
        assert process.wait(120) > 0
    assert "the scheduler is gone" in process.log
    assert "Traceback" not in process.log
    assert "Reused:     AggregateDecades\n" in run(usual_command(tmp_path, corpus="google-2020"), tmp_path).stderr


def test_a_named_scheduler_that_does_not_answer_is_never_replaced(tmp_path, no_luigid):
    address = f"http://127.0.0.1:{no_luigid}"
    assert_refused(run(usual_command(tmp_path, scheduler_url=address), tmp_path), f"no luigid answers at {address}")
    assert not (tmp_path / "work").exists()


def test_another_server_on_the_usual_port_is_no_scheduler(finished, web, monkeypatch):
    monkeypatch.setenv("PHRASEMILL_SCHEDULER_PORT", str(web.server_port))
    done = run(usual_command(finished), finished)
    assert done.returncode == 0
    assert "Scheduler: local" in done.stderr
    assert_refused(phrasemill(finished, "scheduler", "--state-dir", finished / "state"), "cannot listen")
