"""The file that says what an extractor folder holds."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wslabel.aggregate import Aggregator
from wslabel.errors import WslabelError
from wslabel.extractor.joining import Joining
from wslabel.extractor.union import UnionPolicy

MANIFEST = "wslabel-extractor.json"
FORMAT_VERSION = 3
RULES_FOLDER, MODEL_FOLDER = "rules", "model"


@dataclass(frozen=True)
class Manifest:
    labels: list[str]
    aggregator: Aggregator
    pipeline: str
    policy: UnionPolicy
    has_rules: bool
    expects_votes: bool  # whether the training documents brought votes of their own
    # Format 1 has neither of these, and no weights in its policy.
    taught: list[str] = field(default_factory=list)  # fingerprints of gold and dev sentences
    checksums: dict[str, dict[str, int]] = field(default_factory=dict)  # by folder and file

    def write(self, folder: Path) -> None:
        stored = {"format": FORMAT_VERSION, **asdict(self)}
        (folder / MANIFEST).write_text(json.dumps(stored, indent=1) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            cause = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
            raise WslabelError(
                f"{folder} is not an extractor: {cause}. Give a folder that `wslabel train` wrote."
            )
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored.pop("format")) > FORMAT_VERSION:
                raise WslabelError(
                    f"{folder}: the extractor has format {version}, and this wslabel reads "
                    f"formats up to {FORMAT_VERSION}. Upgrade wslabel."
                )
            joinings = stored["policy"].pop("joinings", {})  # since format 3
            joinings = {label: Joining(**own) for label, own in joinings.items()}
            policy = UnionPolicy(**stored.pop("policy"), joinings=joinings)
            if not isinstance(stored["pipeline"], str):
                raise TypeError("the pipeline must be a name")
            aggregator = Aggregator(**stored.pop("aggregator"))
            return cls(**stored, aggregator=aggregator, policy=policy)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise WslabelError(
                f"{path} is damaged ({error}). Restore it, or train the extractor again."
            ) from None
