"""The look that all figures share, and their way out as SVG and PDF."""

import base64
import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

# Inches. A page is two columns of a journal.
PAGE = 7.0
PANEL = 4.8
STRIP = 0.15  # added below a figure, for a remark

# From Okabe and Ito's palette, whose colours stay apart with any colour-vision deficiency.
BLUE = "#0072b2"
ORANGE = "#d55e00"
INK = "#222222"
GRAY = "#767676"
FAINT = "#d9d9d9"

_SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "savefig.dpi": 300,
    # A label may hold users' text, in which $ is only a dollar.
    "text.parse_math": False,
    # Text stays editable, and publishers refuse the default Type 3 fonts.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    # Without a salt, the ids in an SVG are random.
    "svg.hashsalt": "intricacy",
}
_BITMAP = re.compile(rb'(?<=href=")data:image/png;base64,([^"]*)')
_lock = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Hold our settings in force. They are global in matplotlib, so threads take turns."""
    with _lock, matplotlib.style.context(["default", _SETTINGS]):
        yield


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def settle(figure: Figure) -> Figure:
    """Lay the figure out once and for all, so that every format shows it alike."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure


@styled()
def mark_simulated(figure: Figure) -> Figure:
    """Say on the figure itself that no person gave its ratings, since a figure travels alone."""
    width, height = figure.get_size_inches()
    kept = height / (height + STRIP)
    figure.set_size_inches(width, height + STRIP)
    for axes in figure.axes:
        left, bottom, across, up = axes.get_position().bounds
        axes.set_position((left, 1 - (1 - bottom) * kept, across, up * kept))
    figure.text(0.005, 0.005, "Simulated data", va="bottom", color=ORANGE, size=7)
    return figure


def to_svg(figure: Figure) -> bytes:
    svg = _save(figure, "svg", {"Date": None, "Creator": None, "Format": None, "Type": None})
    return _BITMAP.sub(_repacked, svg)


def to_pdf(figure: Figure) -> bytes:
    return _save(figure, "pdf", {"CreationDate": None})


@styled()
def _save(figure: Figure, file_format: str, metadata: dict[str, None]) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=file_format, metadata=metadata)
    return file.getvalue()


def _repacked(found: re.Match[bytes]) -> bytes:
    """matplotlib embeds full-colour PNGs, five times the size that photographs or dots need."""
    bitmap: Image.Image = Image.open(io.BytesIO(base64.b64decode(found[1])))
    packed = {b"png": io.BytesIO()}
    if bitmap.getchannel("A").getextrema() == (255, 255):
        bitmap = bitmap.convert("RGB")
        bitmap.save(packed.setdefault(b"jpeg", io.BytesIO()), "JPEG", quality=88, subsampling=0)
    bitmap.quantize().save(packed[b"png"], "PNG")
    kind = min(packed, key=lambda kind: packed[kind].tell())
    return b"data:image/%s;base64,%s" % (kind, base64.b64encode(packed[kind].getvalue()))
