"""TIFF, in every depth and layout, and the channels that microscopes store as pages."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage

from intricacy.images import common
from intricacy.images.pixels import ImageError
from intricacy.images.raster import Box, Header, Raster, frame_index
from intricacy.images.reading import Reading, UnsettledError
from intricacy.images.samples import Samples, to_eight_bits, to_raster, white_level

MODES = {
    PHOTOMETRIC.MINISWHITE: "L",
    PHOTOMETRIC.MINISBLACK: "L",
    PHOTOMETRIC.PALETTE: "P",
    PHOTOMETRIC.RGB: "RGB",
    PHOTOMETRIC.SEPARATED: "CMYK",
    PHOTOMETRIC.YCBCR: "RGB",
    PHOTOMETRIC.CIELAB: "LAB",
}
FAX_AND_OLD_JPEG = (2, 3, 4, 6)
ALPHAS = {EXTRASAMPLE.UNASSALPHA: "A", EXTRASAMPLE.ASSOCALPHA: "a"}
# What ImageJ gives to channels that have no table: red, green, blue, gray, cyan, magenta, yellow.
IMAGEJ_COLOURS = (0xFF0000, 0x00FF00, 0x0000FF, 0xFFFFFF, 0x00FFFF, 0xFF00FF, 0xFFFF00)


def read_header(file: IO[bytes], reading: Reading) -> Header:
    # An OME file may name others, which are not ours to open.
    tiff = TiffFile(file, name="image.tif", _multifile=False)
    first = tiff.pages.first
    if first.is_reduced or first.is_dng:
        raise ImageError("only its preview can be read, as in a camera's raw file: export it first")
    channels = _channel_pages(tiff)
    if channels and len(tables := _colour_tables(tiff)) >= len(channels[0]):
        chosen = [_whole(tiff, index) for index in channels[frame_index(len(channels), reading)]]
        decode = partial(_composite, chosen, tables, reading)
        return _header(first, decode, len(channels), copies=len(chosen))
    pages = [page.index for page in tiff.pages if not page.aspage().subfiletype & 0b101]
    planes = first.samplesperpixel if _has_channels_as_samples(first) else 1
    if (channels or planes > 1) and reading.frame is None:
        count = len(channels[0]) if channels else planes
        raise UnsettledError(
            f"it has {count} channels, and does not say their colours: "
            "save it as RGB, or choose one as the frame",
            "frame",
            1,
        )
    frames = len(pages) * planes
    index, plane = divmod(frame_index(frames, reading), planes)
    page = _whole(tiff, pages[index])
    if _is_for_libtiff(page):
        header = _header(page, partial(from_libtiff, file, reading, pages[index]), frames)
        # Pillow holds a pixel in four bytes, and turns a picture upright by copying it.
        held = 4 if page.tags.valueof("Orientation", 1) == 1 else 8
        return replace(header, bytes_per_pixel=header.bytes_per_pixel - page.samplesperpixel + held)
    return _header(page, partial(_decode, page, plane, reading), frames)


def from_libtiff(file: IO[bytes], reading: Reading | None, index: int = 0) -> Raster:
    image: Any = common.open_header(file, "TIFF")
    image.seek(index)
    # Given its memory, Pillow does not hold the picture against the limit of the whole process.
    image.im = Image.new(image.mode, (image.tag_v2[256], image.tag_v2[257])).im
    return common.from_image(image, reading)


def _header(page: TiffPage, decode: Any, frames: int, copies: int = 1) -> Header:
    """A compressed strip or tile may be the whole picture, or larger, and is held twice over."""
    width, height = page.imagewidth, page.imagelength
    values = copies * page.size + (0 if page.is_contiguous else 2 * math.prod(page.chunks))
    size = values * np.dtype(page.dtype).itemsize
    return Header((width, height), size / max(1, width * height), decode, frames)


def _whole(tiff: TiffFile, index: int) -> TiffPage:
    """The page, if it is all there and is of a kind that can be read."""
    page = tiff.pages[index].aspage()
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if max(ends) > tiff.filehandle.size or len(page.dataoffsets) < math.prod(page.chunked):
        raise ImageError("damaged or truncated")
    if reason := _obstacle(page):
        raise ImageError(f"a TIFF {reason}, which cannot be read: save it as RGB or gray")
    return page


def _obstacle(page: TiffPage) -> str:
    def name(code: int) -> str:
        return getattr(code, "name", str(code))

    if page.photometric not in MODES:
        return f"with colours as {name(page.photometric)}"
    if page.imagedepth > 1:
        return "that holds a volume"
    if page.dtype is None or not isinstance(page.bitspersample, int):
        return f"with {page.bitspersample} bits per sample"
    if page.compression not in FAX_AND_OLD_JPEG and page.compression not in TIFF.DECOMPRESSORS:
        return f"compressed as {name(page.compression)}"
    colours = page.samplesperpixel - len(page.extrasamples)
    if page.photometric == PHOTOMETRIC.SEPARATED and (
        colours != 4 or page.tags.valueof("InkSet", 1) != 1
    ):
        return "with other inks than CMYK"
    is_plain = page.dtype == np.uint8 and page.samplesperpixel == 3 and page.planarconfig == 1
    if page.photometric in (PHOTOMETRIC.CIELAB, PHOTOMETRIC.YCBCR) and not is_plain:
        return f"in {name(page.photometric)} that is not three interleaved 8-bit samples"
    return ""


def _is_for_libtiff(page: TiffPage) -> bool:
    is_converted = page.photometric in (PHOTOMETRIC.YCBCR, PHOTOMETRIC.CIELAB)
    is_raw_ycbcr = (page.photometric, page.compression) == (PHOTOMETRIC.YCBCR, COMPRESSION.NONE)
    # The commonest kind of all, which libtiff decodes in half the time.
    layout = (page.compression, page.photometric, page.shape[2:], page.bitspersample)
    is_lzw_rgb = layout == (COMPRESSION.LZW, PHOTOMETRIC.RGB, (3,), 8) and page.sampleformat == 1
    return page.compression in FAX_AND_OLD_JPEG or is_lzw_rgb or (is_converted and not is_raw_ycbcr)


def _alpha(page: TiffPage) -> str:
    """As Pillow's modes end: "A", "a" if the colours are multiplied by it, or nothing."""
    if page.extrasamples:
        return ALPHAS.get(EXTRASAMPLE(page.extrasamples[0]), "")
    return "A" if (page.photometric, page.samplesperpixel) == (PHOTOMETRIC.RGB, 4) else ""


def _has_channels_as_samples(page: TiffPage) -> bool:
    return MODES.get(page.photometric) == "L" and page.samplesperpixel > 1 and not _alpha(page)  # type: ignore[call-overload]


def _values(page: TiffPage) -> NDArray[Any]:
    """Height x width x samples, however they are laid out."""
    values = page.asarray(squeeze=False, maxworkers=1, buffersize=2**24)[:, 0]
    return values[0] if len(values) == 1 else np.moveaxis(values[..., 0], 0, -1)


def _white(page: TiffPage, samples: Samples, reading: Reading, has_alpha: bool = False) -> float:
    if page.sampleformat == 1 and page.bitspersample not in (8, 16, 32, 64):
        return float(2**page.bitspersample - 1)
    return white_level(samples, reading, has_alpha)


def _decode(page: TiffPage, plane: int, reading: Reading) -> Raster:
    mode, alpha = MODES[PHOTOMETRIC(page.photometric)], _alpha(page)
    values = _values(page)[..., plane : plane + len(mode) + len(alpha)]
    samples, orientation = Samples.of(values), int(page.tags.valueof("Orientation", 1))
    if mode == "P":
        looked_up = Samples(samples.size, partial(_look_up, page, samples))
        return to_raster(looked_up, 255, "RGB" + alpha, page.iccprofile, orientation)
    if page.photometric == PHOTOMETRIC.YCBCR:
        return _from_ycbcr(page, samples, orientation)
    if mode == "CMYK" and alpha:
        if values[..., 4].min() < values[..., 4].max():
            raise ImageError(
                "a TIFF in CMYK with transparency, which cannot be read: save it as RGB"
            )
        samples, alpha = Samples.of(values[..., :4]), ""
    white = _white(page, samples, reading, bool(alpha))
    raster = to_raster(samples, white, mode + alpha, page.iccprofile, orientation)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        return replace(raster, cut=lambda box: _negative(raster.cut(box)))
    return raster


def _look_up(page: TiffPage, samples: Samples, box: Box) -> NDArray[np.uint8]:
    values, table = samples.cut(box), np.transpose(page.colormap)  # type: ignore[arg-type]
    # Some programs fill the 16-bit table with 8-bit colours, which libtiff allows for too.
    rgb = to_eight_bits(table, 65535 if table.max() > 255 else 255).take(values[..., 0], axis=0)
    return np.dstack([rgb, to_eight_bits(values[..., 1:], 2**page.bitspersample - 1)])


def _negative(image: Image.Image) -> Image.Image:
    if image.mode == "L":
        return ImageChops.invert(image)
    gray, alpha = image.convert("LA").split()
    return Image.merge("LA", (ImageChops.invert(gray), alpha))


def _from_ycbcr(page: TiffPage, samples: Samples, orientation: int) -> Raster:
    """Uncompressed, which Pillow does not hand to libtiff, and misreads."""
    usual = {
        "YCbCrCoefficients": (0.299, 0.587, 0.114),
        "ReferenceBlackWhite": (0, 255, *(128, 255) * 2),
    }
    for tag, expected in usual.items():
        fractions = page.tags.valueof(tag)
        if fractions and not np.allclose(np.divide(fractions[::2], fractions[1::2]), expected):
            raise ImageError(f"a TIFF with unusual {tag}, which cannot be read: save it as RGB")
    return to_raster(samples, 255, "YCbCr", page.iccprofile, orientation)


def _channel_pages(tiff: TiffFile) -> list[list[int]]:
    """For each frame, the pages that are its channels. Empty if the pages are not channels."""
    if tiff.pages.first.samplesperpixel > 1 or not (
        tiff.is_imagej or tiff.is_ome or tiff.is_shaped
    ):
        return []
    series = tiff.series[0]
    axes, shape = series.axes[:-2], series.shape[:-2]
    if "C" not in axes:
        return []
    if math.prod(shape) > len(tiff.pages):
        raise ImageError("some of its channels are missing, or are in other files: save it as RGB")
    pages = np.moveaxis(np.arange(math.prod(shape)).reshape(shape), axes.index("C"), -1)
    return list(pages.reshape(-1, pages.shape[-1]).tolist())


def _colour_tables(tiff: TiffFile) -> list[NDArray[np.uint8]]:
    """For each channel that has a colour, 256 x 3."""
    imagej, colours = tiff.imagej_metadata or {}, list[int]()
    if imagej.get("mode") in ("composite", "color"):
        if "LUTs" in imagej:
            return [table.T for table in np.reshape(imagej["LUTs"], (-1, 3, 256))]
        colours = list(IMAGEJ_COLOURS)
    elif tiff.ome_metadata:
        found = re.findall(r'<(?:\w+:)?Channel\b[^>]*\bColor="(-?\d+)"', tiff.ome_metadata)
        colours = [int(rgba) >> 8 & 0xFFFFFF for rgba in found]
    ramp = np.arange(256)[:, None] / 255
    return [np.rint(ramp * list(colour.to_bytes(3))).astype(np.uint8) for colour in colours]


def _composite(
    pages: Sequence[TiffPage], tables: Sequence[NDArray[np.uint8]], reading: Reading
) -> Raster:
    """The channels' colours are added up, as ImageJ shows them."""
    channels = [Samples.of(_values(page)) for page in pages]
    stack = Samples(channels[0].size, lambda box: np.dstack([one.cut(box) for one in channels]))
    white = _white(pages[0], stack, reading)

    def cut(box: Box) -> Image.Image:
        total = sum(
            table.astype(np.uint16)[to_eight_bits(channel.cut(box)[..., 0], white)]
            for channel, table in zip(channels, tables, strict=False)
        )
        return Image.fromarray(np.minimum(total, 255).astype(np.uint8))

    return Raster(stack.size, cut)
