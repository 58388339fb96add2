"""The guard on every output: it replaces nothing that is read, and deletes only absa_tf's files."""

import contextlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from absa_tf.config import Config
from absa_tf.data.files import (
    PRIVATE_FOLDER,
    can_write_in,
    copy_permissions,
    scratch_beside,
    writing,
)
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from absa_tf.runs.stored import TRAINING, stored_files

Reads = Iterable[str | Path | None]
"""What a command reads: files, run folders, or `-`. Names that are no path do no harm."""


def check_output(out: Path, extensions: Collection[str] | None, *reads: str | Path | None) -> None:
    """Refuse, before any work, a file that may not or could not be written at its end."""
    if out.exists() and not out.is_file():
        raise InputError(f"{out} is a folder or a device; give the name of a file")
    real = Path(os.path.realpath(out))
    if real.is_symlink():
        raise InputError(f"{out} is a link that leads back to itself; remove it")
    check_unread([out], reads)
    for folder in {*real.parents, *(out.parent.resolve() / out.name).parents}:
        if any(_is_same(out, own) for own in stored_files(folder)):
            raise InputError(f"{out} belongs to what is stored in {folder}; write to another file")
    if extensions and out.suffix.lower() not in extensions:
        raise InputError(f"{out}: the name must end with {' or '.join(extensions)}")
    _check_writable(real if out.is_symlink() else out)


def check_free(folder: Path, overwrite: bool, reads: Reads = ()) -> None:
    """Refuse, before any work, a folder that a run may not or could not be written to."""
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(
            "a run cannot replace the working directory; choose a new folder for --out"
        )
    own, unfinished = stored_files(folder), run_folder.unfinished_folder(folder)
    if folder / run_folder.MANIFEST in own:
        if not overwrite:
            raise InputError(
                f"{folder} already holds a run; choose another --out, or add --overwrite"
            )
        check_unread(own, reads)
    elif folder.exists():
        # What was put there since the training began must not keep it from resuming.
        is_resumed = unfinished / TRAINING in stored_files(unfinished)
        if not folder.is_dir() or (any(folder.iterdir()) and not is_resumed):
            raise InputError(f"{folder} exists and is not a run; choose another --out")
    _check_writable(unfinished)


def check_unread(written: Collection[Path], reads: Reads) -> None:
    for name in filter(None, reads):
        path = Path("/dev/stdin" if str(name) == "-" else name)
        if not os.access(path, os.F_OK):  # `Path.exists` raises on a long list of topics.
            continue
        for read in filter(os.path.exists, sorted({path, *stored_files(path)})):
            if any(_is_same(read, one) for one in written):
                raise InputError(f"{read} is the input, and would be replaced; write elsewhere")


def training_reads(config: Config) -> Reads:
    data = config.data
    return (*data.train, data.dev, data.test, data.vectors, data.teacher, data.init)


@contextlib.contextmanager
def staged_folder(folder: Path, marker: str, overwrite: bool) -> Iterator[Path]:
    """Yield an empty draft. Its files then take the place of those that absa_tf kept in `folder`.

    Anyone else's stay. `marker` says whose the folder is, so it is there whenever a file of ours
    is, and a kill leaves a folder that is whole, or one that the same command can write again.
    """
    with writing(folder):
        folder.resolve().parent.mkdir(parents=True, exist_ok=True)
        with scratch_beside(folder.resolve()) as scratch:
            draft = scratch / "draft"
            # An unfinished training is nobody else's business, and a killed one stays for long.
            draft.mkdir(PRIVATE_FOLDER if marker == TRAINING else 0o777)
            yield draft
            if not folder.exists():
                draft.rename(folder.resolve())
                return
            old = stored_files(folder) if overwrite else set()
            new = {
                folder / one.relative_to(draft): one for one in draft.rglob("*") if one.is_file()
            }
            if taken := sorted(filter(os.path.lexists, new.keys() - old)):
                raise InputError(f"{taken[0]} is in the way; move it, and repeat the command")
            for target, source in new.items():
                if replaced := next(filter(Path.is_file, (target, folder / marker)), None):
                    copy_permissions(replaced, source)
            remove(old - {folder / marker}, folder)
            for target in sorted(new, key=lambda path: path != folder / marker):
                target.parent.mkdir(exist_ok=True)
                shutil.move(new[target], target)


def remove(files: Collection[Path], folder: Path) -> None:
    """Delete `files`, and whatever of `folder` that leaves empty."""
    # Those that say whose a folder is go last, in case of a kill.
    for path in sorted(files, key=lambda path: path.name in (run_folder.MANIFEST, TRAINING)):
        path.unlink(missing_ok=True)
    emptied = {parent for path in files for parent in path.parents if parent.is_relative_to(folder)}
    for parent in sorted(emptied, reverse=True):
        with contextlib.suppress(OSError):
            parent.rmdir()


def _check_writable(target: Path) -> None:
    if not can_write_in(folder := target.absolute().parent):
        raise InputError(f"cannot write {target}: {folder} is not a writable folder")


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return one.resolve() == other.resolve()
