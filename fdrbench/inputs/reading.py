"""What users may need to say about their files."""

import pydantic


class Reading(pydantic.BaseModel, extra="forbid", frozen=True):
    """How to read the two files and their labels."""

    #: A table of true pairs covers only some records. Pairs of two other records are then not scored.
    partial_labels: bool = False
