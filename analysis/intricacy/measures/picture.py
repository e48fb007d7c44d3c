"""An image under measurement, with the steps that several measures share."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, TypeVar

from intricacy.images import DEFAULT_MAX_SIDE, NO_CHOICES, ImageSource, Reading, read_image
from intricacy.measures.registry import select

T = TypeVar("T")

# About half of the work, which shares no step with the other half.
SEGMENTING = ("regions", "color_harmony")


class Picture:
    """Pass one to several measures, or to `maps`, and they compute nothing twice."""

    def __init__(
        self,
        image: ImageSource,
        max_side: int = DEFAULT_MAX_SIDE,
        spare_core: bool = False,
        reading: Reading = NO_CHOICES,
    ) -> None:
        self.pixels, self.note = read_image(image, max_side, reading)
        self.spare_core = spare_core
        self.steps: dict[object, Any] = {}

    def measure(self, only: Iterable[str] | None = None) -> dict[str, float]:
        functions = {entry.name: entry.function for entry in select(only)}
        if self.spare_core:
            with ThreadPoolExecutor(1) as other_core:  # a step that fails there fails again below
                for name, function in functions.items():
                    if name in SEGMENTING:
                        other_core.submit(function, self)
                for name, function in functions.items():
                    if name not in SEGMENTING:
                        function(self)
        return {name: function(self) for name, function in functions.items()}


def step(function: Callable[[Picture], T]) -> Callable[[Picture | ImageSource], T]:
    """Compute a function once for each `Picture`, and let it take any other image too."""

    @wraps(function)
    def remembered(picture: Picture | ImageSource) -> T:
        if not isinstance(picture, Picture):
            picture = Picture(picture)
        if function not in picture.steps:
            picture.steps[function] = function(picture)
        result: T = picture.steps[function]
        return result

    return remembered


def measure(
    image: ImageSource,
    only: Iterable[str] | None = None,
    max_side: int = DEFAULT_MAX_SIDE,
    reading: Reading = NO_CHOICES,
) -> dict[str, float]:
    """Return the 13 measures of a path, binary file, Pillow image or RGB array, by name.

    `only` names the measures wanted. A larger image is first reduced to a longest side of
    `max_side`; 0 keeps its size. Most measures depend on that size, so compare like with like.
    `reading` settles a file that is refused with `UnsettledError`.
    It uses two threads, and is safe to call from several, which then run in parallel.
    """
    return Picture(image, max_side, spare_core=True, reading=reading).measure(only)
