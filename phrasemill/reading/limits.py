"""How large the parts of an input may be. Each limit is far above real data, and bounds a reader's memory."""

MB = 1 << 20

MAX_LINE_BYTES = MB
"""Google's longest rows, with five centuries on one line, take about 10 kB."""
MAX_BLOCK_BYTES = 16 * MB
"""A SequenceFile block, packed or unpacked. Hadoop closes a block at 1 MB."""
MAX_WORD_LIST_BYTES = 4 * MB

LONG_LINE = f"a line is past the limit of {MAX_LINE_BYTES // MB} MB. Is this a count table, with one row a line?"
