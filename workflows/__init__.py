"""What a user asks for. Run one as `luigi --module workflows RankPhrases --lang heb`."""

from workflows import command, evaluate, report, trends
from workflows.config import load_config
from workflows.rank import RankAllLists, RankPhrases

__all__ = ["RankAllLists", "RankPhrases", "evaluate", "report", "trends"]

load_config()
command.install()
