"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from infogap.errors import InputError

_PREFIX = ".infogap-"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block ends without an exception.

    The temporary file has the same name as `path`, for writers that go by the suffix.
    """
    # Through a link, it is the file pointed to that is replaced.
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    try:
        _remove_abandoned(target.parent, Path(path).name)
        # A rename is atomic only within one file system, so the draft sits beside the target.
        with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=target.parent) as folder, _held(folder):
            draft = Path(folder) / Path(path).name
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _remove_abandoned(parent: Path, name: str) -> None:
    """The drafts of this file that a killed process left, for it had no chance to remove them."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if not folder.is_symlink() and os.listdir(folder) == [name]:
                with _held(folder) as is_abandoned:
                    if is_abandoned:
                        (folder / name).unlink()
                        folder.rmdir()


@contextmanager
def _held(folder: str | Path) -> Iterator[bool]:
    """Try for a lock that ends with the process, however it dies."""
    if sys.platform == "win32":  # there a draft that is open cannot be removed anyway
        yield True
        return
    import fcntl

    handle, is_held = os.open(folder, os.O_RDONLY), False
    try:
        with suppress(OSError):  # another holds it, or the file system has no locks
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = True
        yield is_held
    finally:
        os.close(handle)
