"""The graph on Amazon EMR: the cluster runs twins of the tasks, and each task here waits for its twin."""
