"""The library: readers, words, steps, measures, engines and storage. It holds no Luigi."""
