"""Keep the results of a long experiment as they come, so that a second run does only the rest."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def remembered(path: Path, measure: Callable[..., dict[str, float]], *job: Any) -> dict[str, float]:
    path.touch()
    done = dict(map(json.loads, path.read_bytes().splitlines()))
    if (key := repr(job)) not in done:
        done[key] = measure(*job)
        with path.open("a") as file:
            print(json.dumps([key, done[key]]), file=file)
    return done[key]
