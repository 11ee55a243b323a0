"""The Spark engine: each job is a Spark task. Rows move through checkpoints, so only receipts reach the driver."""
