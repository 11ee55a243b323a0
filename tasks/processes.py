"""Luigi's forked workers."""

import multiprocessing
import os
import threading
from multiprocessing.context import ForkProcess

from luigi.worker import TaskProcess


def keep_forking() -> None:
    """Python 3.14 would pickle a task for its worker, and a run's locks cannot be. Other processes start as before."""
    TaskProcess._Popen = staticmethod(ForkProcess._Popen)


def die_with_parent() -> None:
    """A forked worker would compute on, holding its locks, after its parent was killed."""
    parent = multiprocessing.parent_process()
    if parent is None or not isinstance(multiprocessing.current_process(), TaskProcess):
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
