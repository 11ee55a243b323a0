"""Times phrasemill beside hand-written queries. Run `python -m benchmarks --help`."""
