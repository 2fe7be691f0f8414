"""What the workbench works on, and where it keeps the work. The page can change none of it."""

from dataclasses import dataclass, fields
from pathlib import Path

import orjson

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile
from wslabel.formats.jsonl import other_tool
from wslabel.output import protect_inputs


@dataclass(frozen=True)
class Settings:
    corpus: Path
    folder: Path
    rules: Path
    gold: Path
    model: str | None = None
    epochs: int | None = None
    pipeline: str | None = None
    format: str | None = None
    text_column: str | None = None
    title: str = ""  # in place of the corpus's file name
    hint: str = ""  # for the first screen

    def check(self) -> None:
        """Refuse places where the work would overwrite the corpus, or be read as part of it."""
        for output, option in [(self.folder, "--folder"), (self.gold, "--gold")]:
            if self.corpus.is_dir() and output.resolve().is_relative_to(self.corpus.resolve()):
                raise WslabelError(
                    f"{output} lies inside the corpus {self.corpus}, and would be read as part of "
                    f"it. Name a place outside it with {option}."
                )
        protect_inputs(self.gold, self.corpus)
        protect_inputs(self.folder, self.corpus)

    def make_folder(self) -> None:
        self.check()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it will hold the user's text

    def to_json(self) -> str:
        return orjson.dumps(self, default=str).decode()

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        stored = orjson.loads(text)
        paths = {own.name: Path(stored[own.name]) for own in fields(cls) if own.type is Path}
        return cls(**stored | paths)


def can_add_to(gold: Path) -> bool:
    """Whether it is JSON Lines of our own. Adding to another format would rewrite all of it."""
    if gold.suffix.lower() != ".jsonl" or gold.is_dir():
        return False
    return not (gold.is_file() and gold.stat().st_size and other_tool(InputFile(gold)))


def default_folder(corpus: Path) -> Path:
    """`letters-workbench` for `letters.jsonl`: in the working folder, but never in the corpus."""
    source = corpus.resolve()
    name = f"{source.name.split('.')[0] or 'texts'}-workbench"
    return source.parent / name if Path.cwd().is_relative_to(source) else Path(name)
