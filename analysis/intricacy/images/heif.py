"""HEIC, and the colour tag of AVIF, which has the same container."""

from typing import IO, Any

import numpy as np

from intricacy.images.colour_tags import ColourSpace, from_nclx
from intricacy.images.raster import Header, Raster, frame_index
from intricacy.images.reading import Reading
from intricacy.images.samples import Samples, to_raster, usual_white


def read_header(file: IO[bytes], reading: Reading) -> Header:
    from pillow_heif import open_heif

    frames = sorted(open_heif(file), key=lambda frame: not frame.info["primary"])
    frame = frames[frame_index(len(frames), reading)]
    info: dict[str, Any] = frame.info
    colours = info.get("icc_profile") or _colour_space(info)

    def decode() -> Raster:
        """libheif turns the picture upright, so its EXIF orientation is not to be applied."""
        values = np.atleast_3d(np.asarray(frame))[:, : frame.size[0]]
        mode = frame.mode if frame.premultiplied_alpha else ""
        return to_raster(Samples.of(values), usual_white(values.dtype), mode, colours)

    bytes_per_pixel = 9 if info["bit_depth"] == 8 and not frame.has_alpha else 20
    return Header(frame.size, bytes_per_pixel, decode, len(frames))


def avif_colours(file: IO[bytes]) -> ColourSpace | None:
    """Pillow decodes AVIF, but does not tell its tag."""
    from pillow_heif import open_heif

    return _colour_space(open_heif(file).info)


def _colour_space(info: dict[str, Any]) -> ColourSpace | None:
    if tag := info.get("nclx_profile"):
        return from_nclx(tag["color_primaries"], tag["transfer_characteristics"])
    return None
