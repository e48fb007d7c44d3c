"""Where in an image a model finds the complexity."""

import cv2
import numpy as np

from intricacy.images import AS_LOADED, MIN_PIXELS, Pixels
from intricacy.measures import Picture
from intricacy.models.backbone import patch_shares
from intricacy.models.inputs import Inputs
from intricacy.models.model import Model
from intricacy.models.records import Floats
from intricacy.models.sources import Needs

CELLS = 8  # along each side. A window covers two by two of them.


def complexity_map(model: Model, pixels: Pixels) -> Floats:
    """A coarse grid over the image, higher where it is more complex."""
    if model.embedding is None:
        return _windows(model, pixels)
    shares = patch_shares(pixels, model.embedding)
    return np.asarray(cv2.GaussianBlur(shares, (0, 0), 0.8), np.float64)


def draw_map(model: Model, pixels: Pixels) -> Pixels:
    """The map over a gray copy of the image, from dark at its own least to bright at its most."""
    height, width, _ = pixels.shape
    grid = cv2.resize(complexity_map(model, pixels), (width, height), interpolation=cv2.INTER_CUBIC)
    levels = (255 * (grid - grid.min()) / max(np.ptp(grid), 1e-6)).astype(np.uint8)
    colours = cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[..., ::-1]
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None]
    return np.asarray(0.65 * colours + 0.35 * gray, np.uint8)


def _windows(model: Model, pixels: Pixels) -> Floats:
    """Predict overlapping windows as if they were images. Each cell gets the mean of its own."""
    needs = Needs.to_predict(model)
    least = int(MIN_PIXELS**0.5) * CELLS // 2
    height, width = (max(side, least) // CELLS for side in pixels.shape[:2])
    pixels = np.asarray(
        cv2.resize(pixels, (width * CELLS, height * CELLS), None, 0, 0, cv2.INTER_AREA)
    )
    corners = list(np.ndindex(CELLS - 1, CELLS - 1))
    windows = [
        pixels[y * height : (y + 2) * height, x * width : (x + 2) * width] for y, x in corners
    ]
    pictures = (Picture(window, 0, reading=AS_LOADED) for window in windows)
    inputs = Inputs.join([needs.describe("A window", picture) for picture in pictures])
    total, count = np.zeros((2, CELLS, CELLS))
    for (y, x), value in zip(corners, model.predict(inputs), strict=True):
        total[y : y + 2, x : x + 2] += value
        count[y : y + 2, x : x + 2] += 1
    return np.asarray(total / count)
