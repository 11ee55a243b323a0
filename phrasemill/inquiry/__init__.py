"""Questions about a finished run, answered from its checkpoints. Nothing here imports Numba, which is slow to load."""
