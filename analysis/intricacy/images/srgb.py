"""Any 8-bit mode and colour space, as sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from intricacy.images.colour_tags import SRGB_CURVE, ColourSpace


def to_srgb(
    image: Image.Image, colours: bytes | ColourSpace | None
) -> tuple[Image.Image, Image.Image | None]:
    """The colours, and the alpha channel if there is one."""
    alpha = None
    if image.mode == "La":
        image = image.convert("LA")
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode != mode:
        image = image.convert(mode)
    if isinstance(colours, bytes) and (transform := _transform_to_srgb(colours, mode)):
        return transform.apply(image), alpha
    if mode != "RGB":
        image = image.convert("RGB")
    if isinstance(colours, ColourSpace) and colours != ColourSpace(SRGB_CURVE):
        image = Image.fromarray(colours.to_srgb(np.asarray(image)))
    return image, alpha


@lru_cache(maxsize=8)
def _transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is sRGB already, or is one that a browser would ignore as broken."""
    try:
        transform = ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # so that threads can share it
        )
    except ImageCms.PyCMSError:
        return None
    # The many sRGB profiles differ by rounding, which must not make a tagged file measure
    # differently from an untagged one.
    cube = np.indices((16, 16, 16), np.uint8).reshape(3, 64, 64).transpose(1, 2, 0) * 17
    probe = Image.fromarray(cube).convert(mode)
    change = np.asarray(transform.apply(probe), np.int16) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
