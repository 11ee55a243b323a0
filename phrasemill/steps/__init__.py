"""The steps of the graph. Each module has a `build` that makes one checkpoint from its inputs."""
