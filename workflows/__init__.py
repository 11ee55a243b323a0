"""What a user asks for. Run one as `luigi --module workflows RankPhrases --lang heb`."""

from workflows import command
from workflows.config import load_config
from workflows.evaluate import EvaluateRanking
from workflows.help import check_luigi_command
from workflows.rank import RankAllLists, RankPhrases
from workflows.report import BuildReport
from workflows.trends import FindTrends

__all__ = ["BuildReport", "EvaluateRanking", "FindTrends", "RankAllLists", "RankPhrases"]

load_config()
command.install()
check_luigi_command()
