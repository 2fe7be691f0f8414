"""Write a file or a folder whole or not at all, and never over an input."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wslabel.errors import WslabelError

PathLike = str | os.PathLike[str]

# Errors that only writing can cause. Others, raised by the caller's block, may be about an input.
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@contextmanager
def replace_file(path: PathLike | None) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` if the block ends well. None or "-" is stdout."""
    if path is None or path == "-":
        sys.stdout.flush()
        with _explained("standard output", only=_NO_ROOM):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return

    with _explained(path):
        if Path(path).is_dir():
            raise WslabelError(f"{path} is a folder. Give the output a file name.")
        # A device or a pipe, such as /dev/null, is written to and never replaced.
        in_place = Path(path).exists() and not Path(path).is_file()
        target = Path(path) if in_place else Path(path).resolve()
        scratch = target if in_place else _scratch_beside(target)
        stream = scratch.open("wb")
    if in_place:
        with _explained(path, only=_NO_ROOM), stream:
            yield stream
        return

    try:
        with _explained(path, only=_NO_ROOM), stream:
            _keep_permissions(target, scratch)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with _explained(path):
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replace_folder(path: PathLike, marker: str) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` if the block ends well. See `check_folder`."""
    check_folder(path, marker)
    target = Path(path).resolve()
    with _explained(path):
        scratch, old = _scratch_beside(target), _scratch_beside(target)
        scratch.mkdir()
    try:
        with _explained(path, only=_NO_ROOM):
            _keep_permissions(target, scratch)
            yield scratch
        check_folder(path, marker)  # the block may have run for hours
        with _explained(path):
            try:
                with suppress(FileNotFoundError):
                    target.rename(old)
                scratch.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def check_folder(path: PathLike, marker: str) -> None:
    """Refuse a `path` that cannot be replaced: only an empty folder or one with `marker` can."""
    target = Path(path).resolve()
    with _explained(path):
        nearest = next(parent for parent in target.parents or [target] if parent.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise WslabelError(f"Cannot create {path} in {nearest}. Choose another output.")
        if not target.exists():
            return
        if not target.is_dir():
            raise WslabelError(f"{path} is a file, and the output is a folder. Name a new folder.")
        if any(target.iterdir()) and not (target / marker).is_file():
            raise WslabelError(
                f"{path} holds other files (it has no {marker}), so it is not replaced. "
                "Name a new or empty folder."
            )
        if Path.cwd().is_relative_to(target):
            raise WslabelError(f"Replacing {path} would remove the working folder. Name another.")


def protect_inputs(output: PathLike | None, *inputs: PathLike | None) -> None:
    """Refuse an output that is an input, a folder above one, or a file of an input folder."""
    if output is None or output == "-":
        return
    target = Path(output).resolve()
    if not (target.is_file() or target.is_dir()):
        return
    for given in inputs:
        if given is None or not (source := Path(given).resolve()).exists():
            continue
        if target.samefile(source):
            cause = "is also an input"
        elif source.is_relative_to(target):
            cause = f"holds the input {given}"
        elif target.is_file() and target.is_relative_to(source):
            cause = f"is a file of the input folder {given}"
        else:
            continue
        raise WslabelError(f"The output {output} {cause}. Write to another place.")


def _scratch_beside(target: Path) -> Path:
    """A hidden name in the same folder, because a rename is atomic only on one file system."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.partial")


def _keep_permissions(target: Path, scratch: Path) -> None:
    """An output that its owner made private stays private."""
    with suppress(OSError):  # nothing to replace, or a file system without permissions
        shutil.copymode(target, scratch)


@contextmanager
def _explained(path: PathLike, only: set[int] | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if only is not None and error.errno not in only:
            raise
        fix = "Free some space" if error.errno in _NO_ROOM else "Check the path and its permissions"
        raise WslabelError(
            f"Cannot write {path}: {error.strerror}. {fix}, or choose another output."
        ) from None
