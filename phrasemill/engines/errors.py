"""The error of a cluster itself, as against one of the work that it was given."""

from phrasemill.errors import PhrasemillError


class ClusterError(PhrasemillError):
    """A cluster cannot be reached, lacks something, or gave up."""
