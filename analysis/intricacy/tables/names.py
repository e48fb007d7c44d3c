"""Match the image names in a table to those in another table, a folder or a study."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from intricacy.errors import InputError
from intricacy.tables.table import Warn, listing

EXTENSIONS = {
    *("avif", "bmp", "gif", "heic", "heif", "hif", "ico", "jfif", "jp2", "jpe", "jpeg", "jpg"),
    *(
        "jxl",
        "pbm",
        "pcx",
        "pgm",
        "png",
        "pnm",
        "ppm",
        "psd",
        "svg",
        "svgz",
        "tga",
        "tif",
        "tiff",
        "webp",
    ),
}
_EXTENSION = (
    rf"\.(?:{'|'.join(sorted(EXTENSIONS))}|mp4|avi|mov|mkv|webm|yuv)"  # clips are rated too
)
_FILE = re.compile(rf"[^<>]+{_EXTENSION}(?:\?\S*)?", re.IGNORECASE)
_ENDING = re.compile(rf"{_EXTENSION}(?![^\W_])", re.IGNORECASE)
_WORD = re.compile(r"""[^\s\[\]<>"']*""")
_IMG = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s>]+))""", re.IGNORECASE)


@dataclass(frozen=True)
class Matches:
    pairs: dict[str, str] = field(default_factory=dict)  # name: its image, in the order given
    unmatched: list[str] = field(default_factory=list)  # names with no image
    ambiguous: dict[str, list[str]] = field(default_factory=dict)  # name: images it could mean
    duplicated: dict[str, list[str]] = field(default_factory=dict)  # image: names that mean it
    unused: list[str] = field(default_factory=list)  # images that no name means

    def checked(self, warn: Warn, what: str = "score") -> dict[str, str]:
        """The pairs. What is unclear is refused, and `warn` is told of what has no partner."""
        for name, images in self.ambiguous.items():
            raise InputError(f"'{name}' could be any of {listing(images)}. Give its full name.")
        for image, names in self.duplicated.items():
            raise InputError(f"The names {listing(names)} all mean the image '{image}'. Keep one.")
        if not self.pairs:
            raise InputError(
                f"No {what} matches an image. The names are {listing(self.unmatched) or 'missing'}"
                f", and the images are {listing(self.unused) or 'missing'}."
            )
        if self.unmatched:
            count = len(self.unmatched)
            warn(f"Left out, with a {what} but no image ({count:,}): {listing(self.unmatched)}.")
        if self.unused:
            warn(f"Images with no {what} ({len(self.unused):,}): {listing(self.unused)}.")
        return self.pairs


class _Name(NamedTuple):
    folders: tuple[str, ...]
    stem: str
    extension: str


_Index = defaultdict[tuple[str, tuple[str, ...] | None], dict[str, _Name]]


def match_names(names: Iterable[str], images: Iterable[str]) -> Matches:
    """Pair each name with an image's name or relative path.

    An exact match wins. Otherwise letter case, the extension, leading folders, and the leading
    zeros that a spreadsheet strips from a number may differ.

    >>> match_names(["cat", "DOG.JPG", "eel"], ["cat.png", "pets/dog.jpg"]).pairs
    {'cat': 'cat.png', 'DOG.JPG': 'pets/dog.jpg'}
    """
    wanted, available = list(names), dict.fromkeys(images)
    taken = available.keys() & wanted
    # By stem alone, and by stem and innermost folder, so that few are ever compared with a name.
    index: _Index = defaultdict(dict)
    for image in available:
        parts = _split(image)
        index[_unpadded(parts.stem), None][image] = parts
        index[_unpadded(parts.stem), parts.folders[-1:]][image] = parts

    matches = Matches()
    claims: defaultdict[str, list[str]] = defaultdict(list)
    for name in wanted:
        found = [name] if name in available else _closest(_split(name), index, taken)
        if len(found) == 1:
            claims[found[0]].append(name)
        elif found:
            matches.ambiguous[name] = found
        else:
            matches.unmatched.append(name)
    for image, claimants in claims.items():
        if len(claimants) == 1:
            matches.pairs[claimants[0]] = image
        else:
            matches.duplicated[image] = claimants
    matches.unused.extend(image for image in available if image not in claims)
    return matches


def is_file(text: str) -> bool:
    return bool(_FILE.fullmatch(text))


def file_in(text: str) -> str:
    """The name of the first file that a longer text mentions, or nothing."""
    if not (ending := _ENDING.search(text)):
        return ""
    stem = _WORD.findall(text[: ending.start()][::-1])[0][::-1]
    return stem and f"{stem}{ending[0]}"


def shown_in(cell: str) -> str:
    """The picture that a piece of HTML shows, if it shows just one. Otherwise the cell itself."""
    sources = _IMG.findall(cell) if "<" in cell else []
    return "".join(sources[0]) if len(sources) == 1 else cell


def _closest(name: _Name, index: _Index, taken: set[str]) -> list[str]:
    stem = _unpadded(name.stem)
    near = index[stem, name.folders[-1:]] | index[stem, ()] if name.folders else index[stem, None]
    by_distance = defaultdict(list)
    for image, other in near.items():
        if any(a != b for a, b in zip(name.folders[::-1], other.folders[::-1], strict=False)):
            continue
        converted = len({name.extension, other.extension} - {""}) == 2
        if converted and image in taken:  # a.jpg is not a.png where the table lists both
            continue
        by_distance[name.stem != other.stem, converted, name.folders != other.folders].append(image)
    return by_distance[min(by_distance)] if by_distance else []


def _split(name: str) -> _Name:
    if "://" in name:
        name = unquote(name.partition("?")[0])
    # macOS stores accents apart from their letters, and Windows separates with backslashes.
    path = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    *folders, file = path.removeprefix("./").split("/")
    stem, extension = file, ""
    # A converted file may keep its old extension, as in cat.jpg.png.
    for _ in range(2):
        if (parts := stem.rpartition("."))[0] and parts[2] in EXTENSIONS:
            stem, extension = parts[0], parts[2]
    return _Name(tuple(folders), stem, extension)


def _unpadded(stem: str) -> str:
    number = stem.removesuffix(".0")  # as pandas saves a column with a gap
    return number.lstrip("0") if number.isdigit() else stem
