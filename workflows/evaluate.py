"""How well each measure finds the phrases of a gold list."""
