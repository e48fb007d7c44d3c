"""Images in order, with a caption under each (the paper's Fig 2)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from intricacy.report.figures.style import GRAY, PAGE, styled

MAX_HEIGHT = 8.4  # inches, which leaves room on the page for the legend
CAPTION = 0.15
GAP = 0.04
MARGIN = 0.12
DPI = 300


def gallery(captions: Sequence[str], picture_at: Callable[[int], NDArray[np.uint8]]) -> Figure:
    """Rows of images. `picture_at` gives the RGB pixels for a position in `captions`."""
    # No cell is wider than this, so a large image need not be kept.
    largest = round(PAGE / _columns(len(captions), shape=0.5) * DPI)
    pictures = [
        _within(Image.fromarray(picture_at(i)), largest, largest) for i in range(len(captions))
    ]
    shape = float(np.clip(np.median([p.height / p.width for p in pictures]), 0.5, 1.25))
    columns = _columns(len(pictures), shape)
    width = PAGE / columns - GAP
    height = width * shape
    step = height + CAPTION + GAP
    total = math.ceil(len(pictures) / columns) * step + MARGIN

    with styled():
        figure = Figure(figsize=(PAGE, total))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, PAGE), ylim=(total, 0), autoscale_on=False)
        axes.set_axis_off()
        for index, (picture, caption) in enumerate(zip(pictures, captions, strict=True)):
            row, column = divmod(index, columns)
            centre, bottom = (column + 0.5) * PAGE / columns, row * step + GAP + height
            zoom = min(width / picture.width, height / picture.height)
            left, right = centre - picture.width * zoom / 2, centre + picture.width * zoom / 2
            top = bottom - picture.height * zoom
            small = _within(picture, round(width * DPI), round(height * DPI))
            pixels = _in_few_colours(small)
            axes.imshow(
                pixels, extent=(left, right, bottom, top), aspect="auto", interpolation="none"
            )
            # Without a frame, a white image would have no edge.
            corners = [left, right, right, left, left], [top, top, bottom, bottom, top]
            axes.plot(*corners, color=GRAY, linewidth=0.25)
            axes.text(centre, bottom + 0.035, caption, ha="center", va="top", size=6)
    return figure


def _columns(count: int, shape: float) -> int:
    """The fewest with which the rows fit on the page. `shape` is a cell's height over its width."""
    columns = 7
    while math.ceil(count / columns) * (PAGE / columns * shape + CAPTION + GAP) > MAX_HEIGHT:
        columns += 1
    return columns


def _in_few_colours(picture: Image.Image) -> NDArray[np.uint8]:
    """A PDF stores 256 colours in a third of the space, and at this size they suffice."""
    # Choosing them from a sample of the pixels is ten times as quick.
    palette = picture.resize((64, 64), Image.Resampling.NEAREST).quantize(256)
    return np.asarray(picture.quantize(palette=palette, dither=Image.Dither.NONE).convert("RGB"))


def _within(picture: Image.Image, width: int, height: int) -> Image.Image:
    picture = picture.copy()
    picture.thumbnail((width, height), Image.Resampling.LANCZOS)
    return picture
