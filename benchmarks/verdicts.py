"""A measured figure beside its target."""

from dataclasses import dataclass

from benchmarks.bench import Run

MB = 2**20


@dataclass(frozen=True)
class Verdict:
    work: str
    target: str
    measured: str
    met: bool | None
    """None where there is no target."""


def faster(work: str, ours: float, theirs: float, than: str, *, at_least: float) -> Verdict:
    target = "no slower" if at_least == 1 else f"at least {at_least:g}× faster"
    measured = f"{theirs / ours:.2f}× ({ours:.2f} s; {than} {theirs:.2f} s)"
    return Verdict(work, target, measured, theirs / ours >= at_least)


def slower(work: str, ours: Run, base: Run, than: str, *, at_most: float | None) -> Verdict:
    ratio = ours.seconds / base.seconds
    measured = f"{ratio:.2f}× ({ours.seconds:.2f} s; {than} {base.seconds:.2f} s)"
    if at_most is None:
        return Verdict(work, "", measured, None)
    return Verdict(work, f"at most {at_most:g}× the time", measured, ratio <= at_most)


def within(work: str, run: Run, megabytes: int) -> Verdict:
    peak = run.usage.peak_bytes / MB
    return Verdict(work, f"peak within {megabytes} MB", f"{peak:.0f} MB, in {run.seconds:.1f} s", peak <= megabytes)
