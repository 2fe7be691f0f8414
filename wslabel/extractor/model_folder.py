"""A saved tagger, which takes its files along when it is sent to another machine."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from wslabel.errors import WslabelError
from wslabel.extractor.checksums import changed_file

if TYPE_CHECKING:
    from wslabel.model.tagging import Tagging


class ModelFolder:
    """Without a path it is a private folder, removed with this object."""

    def __init__(
        self, path: Path | None = None, checksums: Mapping[str, int] | None = None
    ) -> None:
        if path is None:
            self._scratch = TemporaryDirectory(prefix="wslabel-model-")
            path = Path(self._scratch.name)
        self.path, self._checksums = path, checksums or {}

    def load(self) -> "Tagging":
        from wslabel.model.saved import load_tagger

        self._verify()
        return load_tagger(self.path)

    def save(self, folder: Path) -> None:
        self._verify()
        shutil.copytree(self.path, folder, dirs_exist_ok=True)

    def _verify(self) -> None:
        if path := changed_file(self.path, self._checksums):
            raise WslabelError(
                f"{path} is damaged. Copy the whole extractor folder again, or train a new one."
            )

    def __reduce__(self) -> tuple[object, ...]:
        self._verify()
        files = (file for file in self.path.rglob("*") if file.is_file())
        return _unpack, ({f.relative_to(self.path).as_posix(): f.read_bytes() for f in files},)


def _unpack(files: dict[str, bytes]) -> ModelFolder:
    folder = ModelFolder()
    for name, content in files.items():
        (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
        (folder.path / name).write_bytes(content)
    return folder
