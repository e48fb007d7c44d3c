"""From files as people save them to the pixels that are shown and measured."""

from intricacy.images.finding import find_images, has_image_suffix, is_hidden
from intricacy.images.loading import (
    MAX_PIXELS,
    MIN_PIXELS,
    Loaded,
    check_max_side,
    earlier_loadings,
    load_image,
    read_image,
)
from intricacy.images.pixels import (
    DEFAULT_MAX_SIDE,
    ImageError,
    ImageSource,
    Pixels,
    encode_png,
    fingerprint,
)
from intricacy.images.reading import AS_LOADED, NO_CHOICES, Reading, UnsettledError

__all__ = [
    "AS_LOADED",
    "DEFAULT_MAX_SIDE",
    "MAX_PIXELS",
    "MIN_PIXELS",
    "NO_CHOICES",
    "ImageError",
    "ImageSource",
    "Loaded",
    "Pixels",
    "Reading",
    "UnsettledError",
    "check_max_side",
    "earlier_loadings",
    "encode_png",
    "find_images",
    "fingerprint",
    "has_image_suffix",
    "is_hidden",
    "load_image",
    "read_image",
]
