"""What a user may have to say about a file that does not settle its own picture."""

import math
from dataclasses import dataclass

from intricacy.errors import InputError
from intricacy.images.pixels import ImageError

BACKGROUNDS = {"white": (255, 255, 255), "gray": (128, 128, 128), "black": (0, 0, 0)}


@dataclass(frozen=True)
class Reading:
    """Each choice touches only the files that leave it open, so one serves a mixed folder."""

    white_level: float | None = None
    """The value that is white where the depth does not tell: 4095 for 12 bits in a 16-bit file."""
    background: str | None = None
    """What transparency is laid on: white, gray or black."""
    frame: int | None = None
    """Which of several frames, pages or channels to take, counted from 1."""

    def __post_init__(self) -> None:
        if self.white_level is not None and not 0 < self.white_level < math.inf:
            raise InputError("The white level must be a number above 0.")
        if self.background not in (None, *BACKGROUNDS):
            raise InputError("The background must be white, gray or black.")
        if self.frame is not None and self.frame < 1:
            raise InputError("Frames are counted from 1.")


NO_CHOICES = Reading()
AS_LOADED = Reading(white_level=255)
"""For pixels that have been loaded before, which must not change however dark they are."""


class UnsettledError(ImageError):
    """The picture would be lost unless `choice`, a field of `Reading`, is made."""

    def __init__(self, reason: str, choice: str, suggestion: float | str) -> None:
        super().__init__(reason, choice, suggestion)
        self.reason, self.choice, self.suggestion = reason, choice, suggestion

    def __str__(self) -> str:
        return (
            f"{self.reason}, such as --{self.choice.replace('_', '-')} {self.suggestion} "
            f"(in Python, Reading({self.choice}={self.suggestion!r}))"
        )
