"""Outputs that appear whole or not at all, JSON files and the cache."""

import fcntl
import glob
import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from absa_tf.errors import InputError

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_SCRATCH_SUFFIX = ".absa-draft"
_NAME_CHARACTERS = 50  # With more, the scratch folder's name could pass the limit of 255 bytes.


class WriteError(OSError):
    """A failed write. The message names the file."""


@contextmanager
def writing(target: Path | str, *failures: type[Exception]) -> Iterator[None]:
    """Name `target` if the block fails: a full disk names no file, and a draft the wrong one."""
    failures = (OSError, *failures)
    try:
        yield
    except (WriteError, BrokenPipeError):
        raise
    except failures as error:
        cause = getattr(error, "strerror", None) or error
        raise WriteError(f"could not write {target}: {cause}") from error


@contextmanager
def staged(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a path to write at; it becomes `target`, or the file that this links to, on success.

    It gets the permissions of the file that it replaces, unless it is `private` to its owner.
    """
    with writing(target):
        real = Path(os.path.realpath(target))
        real.parent.mkdir(PRIVATE_FOLDER if private else 0o777, parents=True, exist_ok=True)
        with scratch_beside(real) as scratch:
            draft = scratch / target.name
            yield draft
            if private:
                draft.chmod(PRIVATE_FOLDER if draft.is_dir() else PRIVATE_FILE)
            elif real.is_file():
                copy_permissions(real, draft)
            draft.replace(real)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """A private folder for drafts of `target`. Those that killed commands left are removed."""
    prefix = f".{target.name[:_NAME_CHARACTERS]}."
    for other in target.parent.glob(f"{glob.escape(prefix)}{'?' * 8}{_SCRATCH_SUFFIX}"):
        with suppress(OSError), _locked(other, fcntl.LOCK_NB):
            if any(other.iterdir()):  # An empty one may be new, and about to be locked.
                shutil.rmtree(other)
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(_SCRATCH_SUFFIX, prefix, target.parent)
        scratch = Path(stack.enter_context(folder))
        with suppress(OSError):  # Some network file systems have no locks.
            stack.enter_context(_locked(scratch))
        yield scratch


@contextmanager
def _locked(folder: Path, flags: int = 0) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | flags)
        yield
    finally:
        os.close(descriptor)


def copy_permissions(old: Path, new: Path) -> None:
    """Let nobody read `new` who cannot read `old`: copy its owner, group, mode and access list."""
    before = old.stat()
    for owner in (-1, before.st_uid):  # Only root may give a file away.
        with suppress(OSError):
            os.chown(new, owner, before.st_gid)
    with suppress(PermissionError):  # Some file systems have no modes.
        shutil.copystat(old, new)
        if new.stat().st_gid != before.st_gid:
            new.chmod(stat.S_IMODE(before.st_mode) & ~stat.S_IRWXG)
    with suppress(PermissionError):
        os.utime(new)  # `copystat` also copied the old file's times.


def cache_folder() -> Path:
    """Where downloads and extracts are kept: `ABSA_TF_CACHE`, or the user's cache folder.

    A user without a usable home, as in many containers, gets a private temporary folder.
    """
    if chosen := os.environ.get("ABSA_TF_CACHE"):
        return Path(chosen)
    with suppress(RuntimeError):  # There is no home.
        usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "absa_tf")
        if os.access(usual, os.R_OK) or can_write_in(usual):
            return usual
    return _temporary_cache()


def can_write_in(folder: Path) -> bool:
    """Whether `folder` is writable, or could be made."""
    nearest = next(one for one in (folder, *folder.absolute().parents) if os.access(one, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def _temporary_cache() -> Path:
    folder = Path(tempfile.gettempdir(), f"absa_tf-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(PRIVATE_FOLDER)
    status = folder.lstat()
    # Cached graphs are run, so nobody else may be able to put one there.
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise InputError(f"{folder} is not yours alone; set ABSA_TF_CACHE to a writable folder")
    return folder


def source_digest() -> str:
    """Changes with the package's code, so that nothing made by other code is reused."""
    source = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        source.update(file.read_bytes())
    return source.hexdigest()


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); copy or make it again") from None


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
