"""BuildReport: fill the page's template, and publish it."""

import hashlib
from base64 import b64encode
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from phrasemill.checkpoints.build import Build
from phrasemill.checkpoints.manifest import Outcome, new_tally
from phrasemill.checkpoints.results import replacing, result_detail
from phrasemill.corpus import NAMED, SAMPLE
from phrasemill.languages import LANGUAGES
from phrasemill.report import Request
from phrasemill.report.content import embedded, gather
from phrasemill.storage import name_of

SCRIPTS = ("state.js", "tables.js", "charts.js", "controls.js")
TITLES = {SAMPLE: "the synthetic sample", "sotu": "the State of the Union addresses"}


def build(build: Build, request: Request, address: str) -> None:
    data, left_out = gather(build, request)
    page = files(__package__) / "page"
    scripts = {
        "own": "\n".join((page / name).read_text("utf-8") for name in SCRIPTS),
        "plotly": (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    }
    loader = PackageLoader(__package__, "page")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters["without_folders"] = partial(
        _without_folders, [build.work_dir.address, *request.options.values()]
    )
    name = request.corpus
    html = environment.get_template("report.html").stream(
        request=request,
        title=TITLES.get(name, name if name in NAMED else name_of(name)),
        language=LANGUAGES[request.lang],
        occurrences=sum(data["totals"]),
        readings=[r for r in build.manifests["trends"].history if r.tally["rows"]["read"]],
        left_out=left_out,
        data=embedded(data),
        scripts=scripts,
        # Only these two scripts may run, whatever the corpus holds.
        hashes=[b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts.values()],
    )
    with replacing(address) as file:
        html.dump(file, "utf-8")
    details = {
        **result_detail(address),
        "facts": request.facts,
        "left_out": left_out,
        "measures": [m["name"] for m in data["measures"]],
    }
    build.commit(Outcome([], [], new_tally(), [details]), rows_out=len(data["phrases"]))


def _without_folders(values: list[str], text: str) -> str:
    """A report is passed on, and its readers need not learn how its maker's disk is laid out."""
    for path in sorted((value for value in values if value.startswith("/")), key=len, reverse=True):
        text = text.replace(path, f"…/{name_of(path)}")
    return text
