"""From scores to a ranked list in a file. Nothing here imports Numba, so a new threshold costs little."""
