"""Checkpoints: what they are named, how they are built, and how steps exchange rows through them."""
