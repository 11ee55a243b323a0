from tests.running import BIN, run, write_table


def test_the_schedulers_page_points_to_the_report(luigid, tmp_path):
    corpus = write_table(tmp_path / "pairs.tsv", [("big tree", 1990, 5)])
    options = ["--lang=eng", f"--corpus={corpus}", "--other-measures=npmi", "--out=report.html"]
    done = run([BIN / "phrasemill", "report", *options], tmp_path)
    assert done.returncode == 0, done.stderr
    [task] = (task for task in luigid.tasks("DONE") if task["name"] == "BuildReport")
    link = (tmp_path / "report.html").as_uri()
    assert (task["tracking_url"], task["status_message"]) == (link, f"Report: {link}")
