"""Laying a picture on a background, and noticing when that wipes it out."""

import numpy as np
from PIL import Image

from intricacy.images.pixels import ImageError
from intricacy.images.reading import BACKGROUNDS, UnsettledError

SURVEY_SIDE = 512
FAINTEST_EDGE = 16  # in levels of 255
ROUNDING = 4  # a smaller step in alpha is part of a slope, which need not show at each pixel


class Background:
    """Give it a picture strip by strip, and then ask it to `check`."""

    def __init__(self, chosen: str | None, picture_size: tuple[int, int]) -> None:
        self.chosen, self.name = chosen, chosen or "white"
        self.coarseness = max(1, max(picture_size) // SURVEY_SIDE)
        self.pixels = picture_size[0] * picture_size[1]
        self.outlines = self.edges_seen = self.edges_lost = 0
        self.is_all_transparent: bool | None = None

    def lay(self, rgb: Image.Image, alpha: Image.Image) -> Image.Image:
        if rgb.width * rgb.height == self.pixels and alpha.getextrema() == (255, 255):
            return rgb
        laid = Image.new("RGB", rgb.size, BACKGROUNDS[self.name])
        laid.paste(rgb, mask=alpha)
        self.is_all_transparent = self.is_all_transparent is not False and not alpha.getbbox()
        colours = np.asarray(laid.reduce(self.coarseness), np.int16)
        cover = np.asarray(alpha.reduce(self.coarseness), np.int16)
        for axis in (0, 1):
            steps = np.abs(np.diff(colours, axis=axis))
            seen = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])
            outlines = np.abs(np.diff(cover, axis=axis))
            self.edges_seen += int(seen.sum())
            self.outlines += int(outlines.sum())
            self.edges_lost += int((outlines - ROUNDING - seen * FAINTEST_EDGE).clip(0).sum())
        return laid

    def check(self) -> None:
        """By default a third of the edges may vanish. A chosen background must only leave some."""
        if self.is_all_transparent:
            raise ImageError("it is transparent all over, and would come out blank")
        is_blank = self.outlines > 100 * self.edges_seen
        if is_blank or (not self.chosen and self.edges_lost > self.edges_seen / 2):
            raise UnsettledError(
                f"what is drawn on its transparent ground would vanish on {self.name}: "
                "choose a background",
                "background",
                "black" if self.name == "gray" else "gray",
            )
