import errno
import os
import resource
import subprocess
import sys

import pytest

from phrasemill.errors import StorageError
from phrasemill.storage import LocalStore

store = LocalStore()


def test_writing_goes_through_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    store.write(str(link), b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o600)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_a_pipe_is_never_replaced(tmp_path, make):
    make(tmp_path / "a")
    with pytest.raises(StorageError, match="Name a file"):
        store.write(str(tmp_path / "a"), b"x")


def test_a_file_in_place_of_a_folder_is_named(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(StorageError, match="A file stands where"):
        store.write(str(tmp_path / "a/b"), b"x")


@pytest.mark.parametrize("size", [2000, 200_000], ids=["on closing", "on writing"])
def test_a_refused_write_is_named_and_loses_nothing(tmp_path, size):
    (tmp_path / "a").write_bytes(b"old")
    run = subprocess.run(
        [sys.executable, "-Bc", f"from phrasemill.storage import *; store_for('a').write('a', bytes({size}))"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert run.stderr.endswith("StorageError: Cannot write a: File too large.\n")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_sweep_removes_a_killed_writers_leftover_only(tmp_path):
    program = "import os\nfrom phrasemill.storage import *\nwith store_for('a').create({!r}): os._exit(1)"
    for name in ("a[1]", "a[1].b"):
        subprocess.run([sys.executable, "-c", program.format(name)], cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 2
    store.sweep(str(tmp_path / "a[1]"))
    assert [file.name[:8] for file in tmp_path.iterdir()] == [".a[1].b."]


def test_links_to_folders_are_followed_but_not_deleted_through(tmp_path):
    store.write(f"{tmp_path}/elsewhere/a", b"x")
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/link").symlink_to(tmp_path / "elsewhere")
    assert [entry.address for entry in store.walk(f"{tmp_path}/corpus")] == [f"{tmp_path}/corpus/link/a"]
    store.delete_folder(f"{tmp_path}/corpus")
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "elsewhere", tmp_path / "elsewhere/a"]


@pytest.mark.parametrize(("target", "cause"), [("missing", "is missing"), (".", "read twice"), ("link", "symbolic")])
def test_a_bad_link_is_an_error(tmp_path, target, cause):
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(StorageError, match=f"{tmp_path}/link.*{cause}"):
        store.walk(str(tmp_path))


def test_an_unreadable_folder_is_an_error(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    scandir = os.scandir

    def refuse(folder):  # Permissions do not stop root, and tests in containers run as root.
        if str(folder).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refuse)
    with pytest.raises(StorageError, match=f"Cannot list {tmp_path}/locked: Permission denied"):
        store.walk(str(tmp_path))
