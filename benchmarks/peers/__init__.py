"""What a capable user would write instead of using phrasemill: one query, no checkpoints, no input checks.

They keep pairs of plain letters, which is all that the generated corpora hold.
"""
