"""A real `luigid`, started as users start it."""

import json
import urllib.parse
import urllib.request
from contextlib import contextmanager, suppress

from tests.operating import Background, wait_until
from tests.running import BIN


class Luigid(Background):
    def __init__(self, folder, port):
        super().__init__([BIN / "phrasemill", "scheduler", "--state-dir", folder / "scheduler"], folder)
        self.address = f"http://127.0.0.1:{port}"

    def page(self, path):
        with urllib.request.urlopen(self.address + path, timeout=60) as response:
            return response.read().decode()

    def ask(self, method, **data):
        return json.loads(self.page(f"/api/{method}?{urllib.parse.urlencode({'data': json.dumps(data)})}"))["response"]

    def tasks(self, status):
        return list(self.ask("task_list", status=status).values())

    def is_ready(self):
        assert self.poll() is None, self.log
        with suppress(OSError):
            return "Scheduler:" in self.log and self.ask("is_paused")
        return False


@contextmanager
def running_luigid(folder, port):
    with Luigid(folder, port) as server:
        wait_until(server.is_ready)
        yield server
