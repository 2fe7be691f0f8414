"""Write a file or a folder whole or not at all, and never over an input."""

import errno
import os
import re
import shutil
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO

from wslabel.errors import WslabelError

PathLike = str | os.PathLike[str]

# Errors that only writing can cause. Others, raised by the caller's block, may be about an input.
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_PREFIX, _SUFFIX = ".wslabel-", ".partial"  # of a scratch folder
_NEW, _OLD, _LOCK = "new", "old", "lock"  # what it holds


@contextmanager
def replace_file(path: PathLike | None) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` if the block ends well. None or "-" is stdout."""
    if path is None or path == "-":
        sys.stdout.flush()
        with _explained("standard output", only=_NO_ROOM):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return

    with _explained(path, only=_NO_ROOM), ExitStack() as stack:
        with _explained(path):
            if (target := Path(path)).is_dir():
                raise WslabelError(f"{path} is a folder. Give the output a file name.")
            # A device or a pipe, such as /dev/null, is written to and never replaced.
            is_device = target.exists() and not target.is_file()
            new = target if is_device else stack.enter_context(_scratch(target.resolve()))
            stream = stack.enter_context(new.open("wb"))
        yield stream
        if not is_device:
            with _explained(path):
                stream.flush()
                os.fsync(stream.fileno())
                stream.close()
                _keep_permissions(target, new)
                new.replace(target.resolve())


@contextmanager
def replace_folder(
    path: PathLike, marker: str, parts: Collection[str] | None = None
) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` if the block ends well. See `check_folder`.

    Where `parts` names all else that such a folder may have, what its owner added to it is kept.
    """
    check_folder(path, marker)
    target = Path(path).resolve()
    with _explained(path, only=_NO_ROOM), ExitStack() as stack:
        with _explained(path):
            (new := stack.enter_context(_scratch(target))).mkdir()
        yield new
        check_folder(path, marker)  # the block may have run for hours
        with _explained(path):
            if parts is not None and target.exists():
                _copy_others(target, new, {marker, *parts})
            _keep_permissions(target, new)
            # No portable call swaps two folders. `_discard` undoes the first step if need be.
            (old := new.parent.with_name(_OLD)).mkdir()
            with suppress(FileNotFoundError):
                target.rename(old / target.name)
            new.rename(target)


def check_folder(path: PathLike, marker: str) -> None:
    """Refuse a `path` that cannot be replaced: only an empty folder or one with `marker` can."""
    with _explained(path):
        target = Path(path).resolve()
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
    if not ((target := Path(output)).is_file() or target.is_dir()):
        return
    for given in filter(None, inputs):
        for source in _with_links(Path(given), set()):
            if target.samefile(source):
                cause = "is also an input"
            elif _holds(target, source):
                cause = f"holds the input {source}"
            elif target.is_file() and _holds(source, target):
                cause = f"is a file of the input folder {given}"
            else:
                continue
            raise WslabelError(f"The output {output} {cause}. Write to another place.")


def _with_links(path: Path, seen: set[Path]) -> Iterator[Path]:
    """The path, and the links below it, through which it reaches files that lie elsewhere."""
    if path.exists() and path.resolve() not in seen:
        seen.add(path.resolve())
        yield path
        for link in filter(Path.is_symlink, path.rglob("*")):
            yield from _with_links(link, seen)


def _holds(folder: Path, path: Path) -> bool:
    """By identity, since two names that differ in letter case may mean one folder."""
    return any(map(folder.samefile, path.resolve().parents))


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """Where to make the new `target`: beside it, as a rename is atomic only on one file system.

    A run holds its scratch folder's lock, so one that is not held was left by a killed run.
    Only an empty, young one may be that of a run that is about to take its lock.
    """
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    for left in target.parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):  # it is held, gone, or another user's
            is_starting = not (left / _NEW).exists() and time.time() - left.stat().st_mtime < 60
            if not is_starting and not left.is_symlink():
                FileLock(left / _LOCK).acquire(blocking=False).lock.release()
                _discard(left)
    scratch = Path(mkdtemp(_SUFFIX, _PREFIX, target.parent))
    try:
        with FileLock(scratch / _LOCK):
            (scratch / _NEW).mkdir()
            yield scratch / _NEW / target.name
    finally:
        _discard(scratch)


def _discard(scratch: Path) -> None:
    """An old folder whose new one never took its place is put back."""
    for old in scratch.glob(f"{_OLD}/*"):
        if (scratch / _NEW / old.name).exists() and not (scratch.parent / old.name).exists():
            old.rename(scratch.parent / old.name)
    for folder in (scratch / _OLD, scratch):  # in this order, a kill leaves no data without `_NEW`
        shutil.rmtree(folder, ignore_errors=True)


def _copy_others(old: Path, new: Path, ours: Collection[str]) -> None:
    def ignored(folder: str, _: object) -> Collection[str]:
        return ours if Path(folder) == old else ()

    shutil.copytree(old, new, symlinks=True, ignore=ignored, dirs_exist_ok=True)


def _keep_permissions(target: Path, new: Path) -> None:
    """An output that its owner made private stays private."""
    with suppress(OSError):  # nothing to replace, or a file system without permissions
        shutil.copymode(target, new)


@contextmanager
def _explained(path: PathLike, only: set[int] | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if only is not None and error.errno not in only:
            raise
        final = re.sub(rf"{_PREFIX}\w+{_SUFFIX}.{_NEW}.", "", os.fspath(path))
        fix = "Free some space" if error.errno in _NO_ROOM else "Check the path and its permissions"
        raise WslabelError(
            f"Cannot write {final}: {error.strerror or error}. {fix}, or choose another output."
        ) from None
