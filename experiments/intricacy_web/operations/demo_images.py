"""The demo's images: pictures that come with scikit-image and matplotlib, cut to squares.

scikit-image's documentation credits its photographs, and gives them as CC0, public domain or free
of known restrictions. Its motorcycle is from the Middlebury stereo data sets (Scharstein et al.,
2014), which may be used and published, and its test patterns come under its BSD licence.
matplotlib's portrait of Grace Hopper, by James S. Davis, is in the public domain.
"""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from django.core.files.base import ContentFile
from PIL import Image, ImageOps

from intricacy.images import encode_png, load_image

SIDE = 384  # One size for all, since most measures depend on it.
# Each part's share of the side of the central square, from its top left.
PARTS = {"whole": 1.0, "corner": 0.6}

Pictures = list[tuple[str, str]]  # each a distribution, and a file in it


def _of_scikit_image(names: str) -> Pictures:
    return [("scikit-image", f"skimage/data/{name}") for name in names.split()]


STIMULI = [
    *_of_scikit_image(
        "astronaut.png brick.png camera.png cell.png chelsea.png clock_motion.png coffee.png "
        "coins.png grass.png gravel.png hubble_deep_field.jpg ihc.png motorcycle_left.png "
        "retina.jpg rocket.jpg"
    ),
    ("matplotlib", "matplotlib/mpl-data/sample_data/grace_hopper.jpg"),
]
PRACTICE = _of_scikit_image(
    "chessboard_GRAY.png color.png horse.png logo.png microaneurysms.png phantom.png text.png"
)


def squares(pictures: Pictures, *parts: str) -> Iterator[ContentFile[bytes]]:
    """Each file is named PICTURE-PART.png."""
    for package, name in pictures:
        path = Path(str(distribution(package).locate_file(name)))
        picture = Image.fromarray(load_image(path))
        square = ImageOps.fit(picture, (min(picture.size),) * 2)
        for part in parts:
            side = square.width * PARTS[part]
            cut = square.resize((SIDE, SIDE), Image.Resampling.LANCZOS, (0, 0, side, side))
            yield ContentFile(encode_png(np.asarray(cut)), f"{path.stem}-{part}.png")
