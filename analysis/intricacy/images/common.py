"""The formats that Pillow decodes, and its images in memory."""

import struct
from functools import partial
from importlib import import_module
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile

from intricacy.images import heif
from intricacy.images.colour_tags import ColourSpace, from_cicp, from_gamma
from intricacy.images.raster import WHOLE_PIXELS, Box, Header, Raster, frame_index
from intricacy.images.reading import Reading
from intricacy.images.samples import Samples, to_raster, usual_white, white_level

# Pillow knows more formats, some of which run outside programs on the file.
PLUGINS = {
    "JPEG": "Jpeg",
    "PNG": "Png",
    "TIFF": "Tiff",
    "WebP": "WebP",
    "AVIF": "Avif",
    "BMP": "Bmp",
    "GIF": "Gif",
    "PNM": "Ppm",
}
# These decoders hold copies of their own. GIF's figure also keeps it below Pillow's own limit.
BYTES_PER_PIXEL = {"WEBP": 16, "AVIF": 20, "GIF": 25}


def open_header(file: IO[bytes], name: str) -> ImageFile.ImageFile:
    """Not `Image.open`: its limit is below what cameras make, and is one for the whole process."""
    import_module(f"PIL.{PLUGINS[name]}ImagePlugin")
    file.seek(0)
    factory, _ = Image.OPEN[PLUGINS[name].upper()]
    return factory(file, "")


def read_header(file: IO[bytes], name: str, reading: Reading) -> Header:
    image = open_header(file, name)
    frames = _count_frames(image)
    colours = _colours(image, file)
    if _is_deep_colour(image) and frames == 1:
        decode = partial(_decode_deep_colour, image, file, reading, colours)
        return Header(image.size, 2 * len(image.getbands()) + 2, decode)
    index = frame_index(frames, reading)

    def decode_frame() -> Raster:
        image.seek(index)
        return from_image(image, reading, colours)

    return Header(image.size, _bytes_per_pixel(image, frames), decode_frame, frames)


def from_image(
    image: Image.Image, reading: Reading | None, colours: bytes | ColourSpace | None = None
) -> Raster:
    """With no `reading`, the type of the values alone decides their scale."""
    image.load()
    colours = colours or image.info.get("icc_profile")
    # Not ImageOps.exif_transpose: that also rewrites the metadata, and fails on some cameras' own.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if not image.mode.startswith(("I", "F")) and not (reading and _may_be_mask(image)):
        is_small = image.width * image.height <= WHOLE_PIXELS
        is_one_strip = is_small and not isinstance(colours, ColourSpace)
        return Raster(image.size, partial(_crop, image), colours, orientation, is_one_strip)
    samples = Samples(image.size, partial(_values, image))
    if getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample) == (12,):
        white: float = 4095
    elif reading:
        white = white_level(samples, reading, has_alpha="transparency" in image.info)
    else:
        white = usual_white(samples.corner.dtype)
    return to_raster(samples, white, "", colours, orientation)


def _crop(image: Image.Image, box: Box) -> Image.Image:
    return image if box == (0, 0, *image.size) else image.crop(box)


def _values(image: Image.Image, box: Box) -> NDArray[Any]:
    values = np.atleast_3d(np.asarray(image.crop(box)))
    if image.format == "PPM" and image.mode == "I":
        values = values.astype(np.uint16)
    if "transparency" in image.info:
        alpha = (values != image.info["transparency"]) * usual_white(values.dtype)
        values = np.dstack([values, alpha.astype(values.dtype)])
    return values


def _may_be_mask(image: Image.Image) -> bool:
    """A few pixels are enough to clear nearly every picture of holding only 0 and 1."""
    if image.mode not in ("L", "RGB") or image.has_transparency_data:
        return False
    return bool(np.max(image.resize((8, 8), Image.Resampling.NEAREST)) <= 1)  # type: ignore[call-overload]


def _count_frames(image: ImageFile.ImageFile) -> int:
    if image.format != "MPO":
        return getattr(image, "n_frames", 1)
    # The other pictures in a camera's JPEG are mostly previews and maps of depth or brightness.
    kinds = [entry["Attribute"]["MPType"] for entry in image.mpinfo[0xB002]]  # type: ignore[attr-defined]
    return 1 + sum(kind.startswith("Multi-Frame") for kind in kinds[1:])


def _bytes_per_pixel(image: ImageFile.ImageFile, frames: int) -> int:
    if image.format in BYTES_PER_PIXEL:
        return BYTES_PER_PIXEL[image.format]
    if frames > 1 or image.tile[0].codec_name in Image.DECODERS:  # those written in Python
        return 20
    held = 1 if image.mode in ("1", "L", "P") else 4
    # A progressive JPEG's coefficients are all kept until its last scan.
    return held + (2 * len(image.getbands()) if image.info.get("progressive") else 0)


def _colours(image: ImageFile.ImageFile, file: IO[bytes]) -> bytes | ColourSpace | None:
    profile: bytes | None = image.info.get("icc_profile")
    if image.format == "AVIF":
        return profile or heif.avif_colours(file)
    if image.format != "PNG":
        return profile
    # In the order of precedence that PNG's third edition gives.
    match tuple(_png_chunk(file, b"cICP")):
        case (primaries, curve, 0, 1) if space := from_cicp(primaries, curve):
            return space
    if profile or "srgb" in image.info:
        return profile
    return from_gamma(image.info.get("gamma", 0), image.info.get("chromaticity"))


def _png_chunk(file: IO[bytes], wanted: bytes) -> bytes:
    """One that Pillow passes over, if it stands before the pixels."""
    file.seek(8)
    while True:
        length, name = struct.unpack(">I4s", file.read(8))
        if name == wanted:
            return file.read(length)
        if name in (b"IDAT", b"IEND"):
            return b""
        file.seek(length + 4, 1)


def _is_deep_colour(image: ImageFile.ImageFile) -> bool:
    """Pillow keeps only the high bytes of these, which may hold next to nothing."""
    if image.mode not in ("RGB", "RGBA") or image.format not in ("PNG", "PPM"):
        return False
    tile = image.tile[0]
    return ";16" in str(tile.args) or (tile.codec_name, tile.args) == ("ppm", ("RGB", 65535))


def _decode_deep_colour(
    image: ImageFile.ImageFile,
    file: IO[bytes],
    reading: Reading,
    colours: bytes | ColourSpace | None,
) -> Raster:
    if image.format == "PNG":
        from imagecodecs import png_decode

        file.seek(0)
        values = png_decode(file.read())
    else:
        file.seek(image.tile[0].offset)
        content = file.read(6 * image.width * image.height)
        values = np.frombuffer(content, ">u2").reshape(image.height, image.width, 3)
    samples = Samples.of(values)
    white = white_level(samples, reading, has_alpha=values.shape[2] in (2, 4))
    # The PNG plugin's own getexif would decode the picture again.
    orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
    return to_raster(samples, white, "", colours, orientation)
