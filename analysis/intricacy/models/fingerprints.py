"""Recognise a picture that has been resized, saved again, mirrored, turned or cropped."""

import base64
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import Field

from intricacy.images import Pixels
from intricacy.models import crops
from intricacy.models.crops import SIDE
from intricacy.models.records import Floats, Mask, Rows, Singles
from intricacy.models.threads import in_threads

PATTERN = f"^[A-Za-z0-9+/]{{{SIDE**2 * 4 // 3}}}$"
# Two thumbnails match if their RMS difference, in gray levels, is within this allowance for
# rounding plus this share of their contrast.
ALLOWANCE, SHARE = 0.75, 0.08
# With an SD below this, a thumbnail would match that of any fine texture of the same brightness.
MIN_CONTRAST = 1.5
# Two rows of measures match if all are this close, in SDs. That allows for a rounded table, and for
# another processor's arithmetic. Different images can be as close in only a few measures.
MANY_MEASURES, CLOSE_IN_MANY, CLOSE_IN_FEW = 8, 0.02, 1e-6
# Only the pictures most like each one in their coarsest waves are compared closely.
CANDIDATES, COARSE_WAVES = 2, 6
MOST_CANDIDATES = 32  # for a picture whose first few are all copies of it, and so may hide others
_WHITE = 255 * SIDE**2 / 2  # the first cosine coefficient of a white thumbnail
_AT_ONCE = 128

Fingerprint = Annotated[str, Field(pattern=PATTERN)]


def perceptual_fingerprint(pixels: Pixels) -> str:
    """A tiny gray thumbnail, as text. Hashes of DCT signs flip on plain or symmetric images."""
    gray = Image.fromarray(pixels).convert("L")
    return base64.b64encode(gray.resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes()).decode()


def featureless(fingerprints: Sequence[str]) -> Mask:
    """Those that say too little of their pictures to be matched."""
    return _featureless(_thumbnails(fingerprints))


def look_alike(first: Sequence[str], second: Sequence[str]) -> Mask:
    """For each pair, whether both show the same whole picture, the same way up."""
    one, other = _thumbnails(first), _thumbnails(second)
    return _same(one, other) & ~_featureless(one)


def seen_before(fingerprints: Sequence[str], known: Sequence[str]) -> Mask:
    """For each of `fingerprints`, whether it shows one of `known`, or a part, or more of it."""
    new, old = _Pictures(fingerprints), _Pictures(known)

    def seen(rows: Rows) -> Mask:
        wholes = _most_alike(new.views[:1, rows], old.views, CANDIDATES)
        parts = _most_alike(new.views[:, rows], old.views[:1], CANDIDATES)
        pairs = rows.repeat(parts.shape[1])
        found = _is_part(new, pairs, old, wholes.ravel()) | _is_part(old, parts.ravel(), new, pairs)
        return np.asarray(found.reshape(parts.shape).any(axis=1))

    return np.concatenate(in_threads(seen, _blocks(len(fingerprints))))


@lru_cache(1)  # A study is refitted to the same images whenever ratings arrive.
def copies_among(fingerprints: tuple[str, ...]) -> Rows:
    """Pairs of rows that show the same picture, as two arrays."""
    pictures = _Pictures(fingerprints)

    def among_nearest(rows: Rows, count: int) -> Rows:
        others = _most_alike(pictures.views[:1, rows], pictures.views, count + 1)  # and itself
        pairs = np.array([rows.repeat(others.shape[1]), others.ravel()])
        pairs = pairs[:, pairs[0] != pairs[1]]
        return pairs[:, _is_part(pictures, pairs[0], pictures, pairs[1])]

    def copies(rows: Rows) -> Rows:
        pairs = among_nearest(rows, CANDIDATES + 1)
        crowded = np.flatnonzero(np.bincount(pairs[0]) > CANDIDATES)
        return np.c_[pairs, among_nearest(crowded, MOST_CANDIDATES)] if len(crowded) else pairs

    return np.hstack(in_threads(copies, _blocks(len(fingerprints))))


def measured_before(measures: Floats, known: Floats) -> Mask:
    """For each row of `measures`, whether it is one of the rows of `known`."""
    from scipy.spatial import KDTree

    varying = np.count_nonzero(np.ptp(known, axis=0))
    unit = np.maximum(known.std(axis=0), 0.01 * np.abs(known).max(axis=0)) + 1e-12
    close = CLOSE_IN_MANY if varying >= MANY_MEASURES else CLOSE_IN_FEW
    distances, _ = KDTree(known / unit).query(measures / unit, p=np.inf, distance_upper_bound=close)
    return np.asarray(np.isfinite(distances))


# A view is one of the eight ways to mirror and turn a picture, with the number of a starting crop.
_VIEWS = np.array(
    [(way, 0) for way in range(8)]
    + [(way, start) for way in (0, 1) for start in range(1, len(crops.STARTS))]
)


class _Pictures:
    """Thumbnails in each of the eight ways, and a vector of one length for each view of each."""

    def __init__(self, fingerprints: Sequence[str]) -> None:
        plain = _thumbnails(fingerprints)
        turns = (np.rot90(plain, turn, (1, 2)) for turn in range(4))
        self.ways = np.array([way for turned in turns for way in (turned, turned[..., ::-1])])
        spectra = np.array([crops.spectra(self.ways[way], start) for way, start in _VIEWS])
        coarse = spectra[..., :COARSE_WAVES, :COARSE_WAVES].reshape(len(_VIEWS), len(plain), -1)
        level, layout = coarse[..., :1], coarse[..., 1:]
        contrast = np.linalg.norm(layout, axis=2, keepdims=True).clip(1)
        # Otherwise a picture's brighter or fainter versions would be as like it as its own copy.
        angles = np.concatenate([np.pi * level / _WHITE, np.log(contrast) / 3], axis=2)
        self.views: Singles = np.dstack([layout / contrast, np.cos(angles), np.sin(angles)])


def _most_alike(views: Singles, known: Singles, count: int) -> Rows:
    """For each picture, the `count` known ones most like it. One side has a single view of each."""
    count, across = min(count, known.shape[1]), np.ascontiguousarray(views.mT)
    starts = range(0, known.shape[1], _AT_ONCE)
    likeness = np.hstack([(known[:, at : at + _AT_ONCE] @ across).max(axis=0).T for at in starts])
    return np.argpartition(likeness, -count)[:, -count:]


def _blocks(count: int) -> list[Rows]:
    return np.split(np.arange(count), range(_AT_ONCE, count, _AT_ONCE))


def _is_part(parts: _Pictures, rows: Rows, wholes: _Pictures, others: Rows) -> Mask:
    """For each pair, whether the first picture is the second, or a crop of it."""
    likeness = np.einsum("vij,ij->iv", wholes.views[:, others], parts.views[0, rows])
    way, start = _VIEWS[likeness.argmax(axis=1)].T
    part, whole = parts.ways[0, rows], wholes.ways[way, others]
    matches = _same(part, whole) | (crops.misfit(part, whole, start) < 1)
    return np.asarray(matches & ~_featureless(part))


def _same(first: Singles, second: Singles) -> Mask:
    distance = np.sqrt(((second - first) ** 2).mean(axis=(1, 2)))
    return np.asarray(distance <= ALLOWANCE + SHARE * second.std(axis=(1, 2)))


def _featureless(thumbnails: Singles) -> Mask:
    return np.asarray(thumbnails.std(axis=(1, 2)) < MIN_CONTRAST)


def _thumbnails(fingerprints: Sequence[str]) -> Singles:
    levels = np.frombuffer(b"".join(map(base64.b64decode, fingerprints)), np.uint8)
    return levels.reshape(-1, SIDE, SIDE).astype(np.float32)
