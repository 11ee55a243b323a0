"""From the bytes of count tables and word lists to rows. Importing this package loads nothing else."""
