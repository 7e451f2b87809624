import subprocess
import sys

import pytest

from infogap import InputError
from infogap.files import replacing


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "old")]


def test_a_link_and_the_permissions_survive(tmp_path):
    path, link = tmp_path / "real.txt", tmp_path / "link.txt"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o640)


@pytest.mark.parametrize("name", ["", "absent/file.txt"])
def test_a_path_that_cannot_be_written_is_bad_input(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), replacing(tmp_path / name):
        pass


def test_the_next_write_removes_the_draft_of_a_killed_process(tmp_path):
    path = tmp_path / "table.csv"
    code = (
        "import os, sys; from infogap.files import replacing\n"
        "with replacing(sys.argv[1]) as draft: draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9
    assert len(list(tmp_path.glob(".infogap-*"))) == 1
    with replacing(path) as draft:
        draft.write_text("whole")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="there only an open draft is safe")
def test_a_draft_that_is_still_being_written_is_left_alone(tmp_path):
    path = tmp_path / "table.csv"
    with replacing(path) as slow:
        slow.write_text("slow")
        with replacing(path) as quick:
            quick.write_text("quick")
    assert path.read_text() == "slow"
