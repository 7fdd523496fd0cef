import errno
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.formats.atomic import replacing
from clansqt.formats.clans.writing import write_clans
from tests.formats.clans.maps import read
from tests.support.documents import families

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX rights and signals")
SAVE = """
import os, resource, signal, sys
from clansqt.core.progress import watched
from clansqt.formats.clans.writing import write_clans
from tests.support.documents import families
document = families(2, 300)
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "map.clans").write_bytes(b"old")
    return tmp_path / "map.clans"


def run(script, path):
    return subprocess.run([sys.executable, "-c", SAVE + script, path], capture_output=True, text=True, cwd=ROOT)


def write_new(path):
    with replacing(path) as stream:
        stream.write(b"new")


def is_untouched(old):
    return old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]


@posix_only
def test_a_process_killed_mid_save_leaves_the_old_file_whole(old):
    script = """
def kill(stage, share):
    if stage.endswith("pairs") and share > 0.5:
        os.kill(os.getpid(), signal.SIGKILL)
with watched(kill):
    write_clans(document, sys.argv[1])
"""
    assert run(script, old).returncode == -signal.SIGKILL
    (draft,) = old.parent.glob(".clansqt-*")
    assert draft.stat().st_size > 100_000
    assert old.read_bytes() == b"old"


@posix_only
def test_running_out_of_room_mid_save(old):
    script = "resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)); write_clans(document, sys.argv[1])"
    assert "UserError" in (errors := run(script, old).stderr) and "Nothing was overwritten" in errors
    assert is_untouched(old)


def test_a_disk_that_is_found_full_at_the_end(old, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(UserError, match="the disk is full"):
        write_new(old)
    assert is_untouched(old)


@posix_only
def test_a_read_only_folder():
    script = """
write_clans(document, sys.argv[1] + ".first")
os.chmod(os.path.dirname(sys.argv[1]), 0o555)
if os.getuid() == 0:
    os.setuid(65534)
write_clans(document, sys.argv[1])
"""
    # Not under tmp_path, which the user who stands in for root could not even enter.
    with tempfile.TemporaryDirectory() as folder:
        (old := Path(folder, "map.clans")).write_bytes(b"old")
        old.chmod(0o666)
        assert "its folder is read-only" in run(script, old).stderr
        assert old.read_bytes() == b"old" and len(list(old.parent.iterdir())) == 2


def test_cancel_at_every_step_of_saving_and_opening(old):
    document, steps = families(2, 200), []

    def cancelled_at(step):
        countdown = iter(range(step, -1, -1))

        def watch(*_):
            if not next(countdown):
                raise Cancelled

        return watched(watch)

    for work in (lambda: write_clans(document, old), lambda: read(old)):
        before = old.read_bytes()
        with watched(lambda *step: steps.append(step)):
            work()
        after = old.read_bytes()
        old.write_bytes(before)
        assert len(steps) > 3 and all(share is None or 0 <= share <= 1 for _, share in steps)
        for step in range(len(steps)):
            with cancelled_at(step), pytest.raises(Cancelled):
                work()
            assert old.read_bytes() == before and list(old.parent.iterdir()) == [old]
        old.write_bytes(after)
        steps.clear()


@posix_only
def test_a_link_stays_a_link_and_rights_are_kept(old):
    old.chmod(0o640)
    if os.getuid() == 0:
        os.chown(old, 1234, 5678)
    before, link = old.stat(), old.with_name("ein Verweis ǃ.clans")
    link.symlink_to(old.name)
    write_new(link)
    after = old.stat()
    assert link.is_symlink() and old.read_bytes() == b"new"
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_a_disk_without_rights_is_no_obstacle(old, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    write_new(old)
    assert old.read_bytes() == b"new"


def test_what_cannot_be_replaced_is_named(old):
    old.chmod(0o444)
    for path, words in ((old, "read-only"), (old.parent, "a folder"), (old.parent / "no/map", "does not exist")):
        with pytest.raises(UserError, match=words):
            write_new(path)
    assert is_untouched(old)
