"""One thin Luigi task for each step. A task imports its step only to run it, so that scheduling stays quick."""
