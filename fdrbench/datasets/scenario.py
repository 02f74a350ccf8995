"""The simulator's settings."""

from typing import Annotated

import pydantic

Share = Annotated[float, pydantic.Field(ge=0, le=1)]
MeanRows = Annotated[float, pydantic.Field(ge=1, le=50)]
Size = Annotated[int, pydantic.Field(ge=1, le=20_000_000)]


class Scenario(pydantic.BaseModel, extra="forbid", frozen=True):
    """The simulator's settings."""

    size_a: Size = 4000
    size_b: Size = 5000
    overlap: Share = 0.6
    power: float = pydantic.Field(1.0, gt=0, le=100)
    dependence: Share = 0.4
    errors: Share = 0.04
    missing: Share = 0.01
    moves: Share = 0.05
    households: Share = 0.2
    twins: Share = 0.002
    duplicates: Share = 0.0
    drift: Share = 0.0
    selection: Share = 0.0
    rows_a: MeanRows = 1.0
    rows_b: MeanRows = 1.0
    identifiers: Share = 0.0
    placeholders: Share = 0.0
    relatives: Share = 0.0
    successors: Share = 0.0
    partial_dates: Share = 0.0
    coordinates: bool = False
    seed: int = 0
