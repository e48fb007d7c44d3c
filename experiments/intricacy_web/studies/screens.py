"""How much room a study's images need, and so which devices can take part."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self
from unicodedata import east_asian_width

from django.db.models import Max

from intricacy_web.studies import wording
from intricacy_web.studies.models import Study


class Size(NamedTuple):
    """In CSS pixels."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width} \N{MULTIPLICATION SIGN} {self.height}"


# The browser's window on a small device of each kind. Allowing a kind allows those before it.
SMALL_WINDOWS: dict[str, Size] = {
    Study.Devices.COMPUTERS: Size(1280, 585),
    Study.Devices.TABLETS: Size(600, 800),
    Study.Devices.PHONES: Size(360, 560),
}
HIGHEST_DEFAULT_SCALE = 0.5

# What frontend/style.css puts around an image, rounded up for other browsers' fonts.
MARGIN = 24
NARROW_UP_TO = 700
CONTROLS_HEIGHT, NARROW_CONTROLS_HEIGHT = 185, 240
TALL_FROM, SHARE_OF_TALL = 820, 0.9
WIDEST_CONTROLS = 960
BESIDE_QUESTION, NARROW_BESIDE_QUESTION = 288, 32
LETTER_WIDTH, LINE_HEIGHT = 10, 27


@dataclass(frozen=True)
class Screens:
    study: Study
    largest: Size  # the widest image's width, and the tallest one's height

    @classmethod
    def of(cls, study: Study) -> Self:
        rated = study.stimuli.filter(is_practice=False)
        sides = rated.aggregate(width=Max("width", default=1), height=Max("height", default=1))
        return cls(study, Size(**sides))

    @property
    def allowed(self) -> list[str]:
        kinds = list(SMALL_WINDOWS)
        return kinds[: kinds.index(self.study.devices) + 1]

    @cached_property
    def min_scale(self) -> float:
        """The researcher's, or else one at which each allowed kind of device has room."""
        fitting = (self._scale_in(SMALL_WINDOWS[kind]) for kind in self.allowed)
        return self.study.min_scale or min(HIGHEST_DEFAULT_SCALE, *fitting)

    @property
    def cramped(self) -> dict[str, Size]:
        """The kinds of device that are allowed, but whose small windows lack the room."""
        windows = {str(kind): SMALL_WINDOWS[kind] for kind in self.allowed}
        return {
            kind: size for kind, size in windows.items() if self._scale_in(size) < self.min_scale
        }

    @property
    def smallest_windows(self) -> list[Size]:
        """A wide one, and an upright one if the images leave room for that."""
        width = math.ceil(self.min_scale * self.largest.width) + MARGIN
        upright = max(width, SMALL_WINDOWS[Study.Devices.PHONES].width)
        widths = sorted({max(width, NARROW_UP_TO + 1), upright}, reverse=True)
        return [Size(each, self._height_at(each)) for each in widths]

    def _height_at(self, width: int) -> int:
        height = self.min_scale * self.largest.height + self._around(width)
        return math.ceil(height + max(0, height - TALL_FROM) * (1 / SHARE_OF_TALL - 1))

    def _scale_in(self, window: Size) -> float:
        across = (window.width - MARGIN) / self.largest.width
        down = (window.height - self._around(window.width)) / self.largest.height
        return max(1, math.floor(1000 * min(across, down))) / 1000

    def _around(self, width: int) -> int:
        """The height that is not the image's, in a window this wide."""
        is_narrow = width <= NARROW_UP_TO
        question = wording.text(self.study, "question")
        letters = sum(2 if east_asian_width(each) == "W" else 1 for each in question)
        beside = NARROW_BESIDE_QUESTION if is_narrow else BESIDE_QUESTION
        lines = math.ceil(LETTER_WIDTH * letters / (min(width, WIDEST_CONTROLS) - beside))
        controls = NARROW_CONTROLS_HEIGHT if is_narrow else CONTROLS_HEIGHT
        return controls + LINE_HEIGHT * (lines - 1)


def min_scale(study: Study) -> float:
    return study.min_scale or Screens.of(study).min_scale
