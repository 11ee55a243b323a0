"""Errors that a user can cause. Each says what is wrong, where, and what to do; none shows a traceback."""


class PhrasemillError(Exception):
    """The root of the family."""


class OptionError(PhrasemillError):
    """An option has a value that cannot work."""


class InputError(PhrasemillError):
    """A corpus or a word list is missing, malformed or past a limit."""


class StorageError(PhrasemillError):
    """A disk or a server refused a read or a write."""
