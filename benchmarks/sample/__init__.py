"""Makes the bundled sample corpus. Run `python -m benchmarks.sample` after changing a lexicon."""
