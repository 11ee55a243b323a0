"""From scores to a ranked list in a file."""
