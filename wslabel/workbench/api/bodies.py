"""What the routes have in common."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from wslabel.patterns.parser import LONGEST_PATTERN
from wslabel.workbench.bench import Workbench
from wslabel.workbench.texts import Place


async def _bench(request: Request) -> Workbench:
    return request.app.state.bench


Bench = Annotated[Workbench, Depends(_bench)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]+$")
]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=LONGEST_PATTERN)


class Labelled(Body):
    label: Name


class Placed(Labelled):
    place: Place
