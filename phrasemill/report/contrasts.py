"""Which years the report's key phrases compare."""

from phrasemill.periods import LAST_YEAR, Contrast, Years


def fitting_contrast(asked: Contrast, periods: list[int], width: int) -> tuple[Contrast | None, list[str]]:
    """The one asked for if the corpus has both sides, else the last period against all before it, and why."""
    if len(periods) < 2:
        return None, ["Trends and key phrases need two periods, and the corpus has one."]
    front, back = sides = asked.foreground, asked.background
    apart = front.last < back.first or back.last < front.first
    if apart and all(
        years.follows_borders(width) and any(years.first <= p <= years.last for p in periods) for years in sides
    ):
        return asked, []
    latest = Contrast(Years(periods[-1], min(periods[-1] + width - 1, LAST_YEAR)), Years(periods[0], periods[-1] - 1))
    note = f"The corpus's periods do not allow {asked}, so key phrases compare {latest}."
    return latest, [f"{note} --foreground and --background choose others."]
