"""Amazon EMR: a run is one step on a cluster, and that step runs the same graph on the Spark engine."""
