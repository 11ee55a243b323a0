"""New, rising and fading phrases."""
