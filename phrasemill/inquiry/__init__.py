"""Questions about a finished run, answered from its checkpoints."""
