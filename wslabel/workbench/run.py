"""What a training leaves behind, as one folder that is replaced whole."""

from pathlib import Path

from wslabel.workbench.store import DocumentFile, JsonFile

SUMMARY = "run.json"
SIDES = ("rules", "model", "union")


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.extractor = folder / "extractor"
        self.summary = JsonFile(folder / SUMMARY)
        # On the gold that training never saw, and no other.
        self.predictions = {side: DocumentFile(folder / f"{side}.jsonl") for side in SIDES}
        # The model's spans in a sample of the corpus.
        self.findings = DocumentFile(folder / "findings.jsonl")
