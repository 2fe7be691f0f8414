"""The file that says what an extractor folder holds."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from wslabel.aggregate import Aggregator
from wslabel.errors import WslabelError
from wslabel.extractor.union import STANDINGS, UnionPolicy

MANIFEST = "wslabel-extractor.json"
FORMAT_VERSION = 1
RULES_FOLDER, MODEL_FOLDER = "rules", "model"


@dataclass(frozen=True)
class Manifest:
    labels: list[str]
    aggregator: Aggregator
    pipeline: str
    policy: UnionPolicy
    has_rules: bool
    expects_votes: bool  # whether the training documents brought votes of their own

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
            if (version := stored.pop("format")) != FORMAT_VERSION:
                raise WslabelError(
                    f"{folder}: the extractor has format {version}, and this wslabel reads "
                    f"format {FORMAT_VERSION}. Upgrade wslabel."
                )
            policy = UnionPolicy(**stored.pop("policy"))
            if not {policy.default, *policy.standings.values()} <= set(STANDINGS):
                raise ValueError(f"a standing must be one of {', '.join(STANDINGS)}")
            if not isinstance(policy.threshold, int | float):
                raise ValueError("the threshold must be a number")
            aggregator = Aggregator(**stored.pop("aggregator"))
            return cls(**stored, aggregator=aggregator, policy=policy)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise WslabelError(
                f"{path} is damaged ({error}). Restore it, or train the extractor again."
            ) from None
