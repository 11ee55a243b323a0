"""Times phrasemill beside one-query peers, checks that the results agree, and prints the figures as Markdown.

The tables hold every case that has been run at this scale and seed, so a case can be rerun alone. The exit code is 1
if a command failed or a result was wrong; a missed target is only reported. Needs Linux.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import REPOSITORY, Bench, Settings
from benchmarks.cases import Case, all_cases
from benchmarks.corpora.recipe import DEFAULT_SEED
from benchmarks.report import markdown, save
from benchmarks.usage import BenchmarkError
from benchmarks.verdicts import Verdict


def main() -> int:
    cases = all_cases()
    options = _options(list(cases))
    settings = Settings(options.scale, options.seed, options.repeats)
    data: Path = options.data.resolve()
    figures = {
        name: data / "figures" / f"scale{settings.scale:g}-seed{settings.seed}" / f"{name}.json" for name in cases
    }
    outside_peers = sorted(options.peers.resolve().glob("npmi_*.py")) if options.peers else []
    data.mkdir(parents=True, exist_ok=True)
    # Beside the corpora, because the system's temporary folder may be in memory.
    with TemporaryDirectory(dir=data, prefix=".") as scratch:
        bench = Bench(settings, data, Path(scratch), outside_peers)
        names = [] if options.report else options.cases or cases
        worked = [_run(name, cases[name], bench, figures[name]) for name in names]
    print(markdown(path for path in figures.values() if path.exists()))
    return 0 if all(worked) else 1


def _run(name: str, case: Case, bench: Bench, figures: Path) -> bool:
    print(name, file=sys.stderr)
    bench.runs.clear()
    try:
        verdicts = list(case(bench))
    except BenchmarkError as error:
        print(error, file=sys.stderr)
        save(figures, bench.settings, [Verdict("", "a right result", "**failed**; rerun it to see why", False)], [])
        return False
    for verdict in verdicts:
        print(f"  {verdict.work}: {verdict.measured}", file=sys.stderr)
    save(figures, bench.settings, verdicts, bench.runs)
    return True


def _options(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="case", help=f"default: all of {', '.join(names)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every corpus's size; targets are for 1")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, help="another seed gives other corpora")
    parser.add_argument("--repeats", type=int, default=1, help="keep the fastest time and highest peak of this many")
    parser.add_argument("--data", type=Path, default=REPOSITORY / "bench-data", help="for corpora, runs and figures")
    parser.add_argument("--peers", type=Path, help="a folder of more peers: npmi_NAME.py GLOB STOP_LIST MIN_PMI OUT")
    parser.add_argument("--report", action="store_true", help="run nothing; print the saved figures")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in names]:
        parser.error(f"no case is named {unknown[0]}; choose from {', '.join(names)}")
    if not options.scale > 0 or options.repeats < 1 or options.seed < 0:
        parser.error("--scale and --repeats must be above 0, and --seed must not be negative")
    if options.peers and not any(options.peers.glob("npmi_*.py")):
        parser.error(f"{options.peers} holds no npmi_*.py")
    return options


if __name__ == "__main__":
    sys.exit(main())
