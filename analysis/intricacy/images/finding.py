"""The images among the files and folders that a user names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath

from intricacy.errors import InputError
from intricacy.images.formats import format_of
from intricacy.images.loading import FORMATS

# Some of these cannot be read. They are listed so that they are refused by name, not passed over.
IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".jxl"}
    | {".pbm", ".pgm", ".png", ".pnm", ".ppm", ".psd", ".svg", ".tga", ".tif", ".tiff", ".webp"}
    | {".hif", ".svgz"}
)
WINDOWS_LITTER = {"thumbs.db", "desktop.ini"}
NAMED_PER_SUFFIX = 5
# What `--maps` writes beside an image's name. In a folder of images, it must not pass for one.
MAP_FILE = re.compile(r"(.+)\.(edges|regions|clutter|complexity)\.png")


def find_images(
    paths: Iterable[str | os.PathLike[str]], warn: Callable[[str], object] = lambda _: None
) -> dict[str, Path]:
    """Map each image's name to its file. Folders are searched in depth, in order of name.

    The name is the path relative to the given folder, or a given file's own name. If two images
    would share a name, all are named by their paths as given. Pictures that cannot be read are
    included, to be refused by name. `warn` is told of the other files.
    """
    found: dict[str, tuple[PurePath, Path]] = {}
    for given in map(Path, paths):
        if not given.exists():
            raise InputError(f"There is no file or folder {given}.")
        folder = given if given.is_dir() else given.parent
        files = _images_in(given, warn) if given.is_dir() else [given]
        if not files:
            raise InputError(f"There are no images in {given}.")
        for file in files:
            found.setdefault(str(file.absolute()), (file.relative_to(folder), file))
    named = {_as_text(name): file for name, file in found.values()}
    if len(named) < len(found):
        return {_as_text(file): file for _, file in found.values()}
    return named


def has_image_suffix(name: str | PurePath) -> bool:
    return PurePath(name).suffix.lower() in IMAGE_SUFFIXES


def is_hidden(name: str | PurePath) -> bool:
    """Whether a relative path is one that systems add by themselves, such as `._photo.jpg`."""
    return any(
        part.startswith(".") or part == "__MACOSX" or part.lower() in WINDOWS_LITTER
        for part in PurePath(name).parts
    )


def _images_in(folder: Path, warn: Callable[[str], object]) -> list[Path]:
    images, maps, others, unreadable = [], [], [], []
    for path in sorted(_files_in(folder)):
        if _is_map(path.name):
            maps.append(path)
        elif has_image_suffix(path) or (name := _format_of(path)) in FORMATS:
            images.append(path)
        elif name:
            unreadable.append(path)
        else:
            others.append(path)
    # With cat.pdf beside cat.png, a score for "cat" must still have one image.
    stems = {path.with_suffix("") for path in images}
    twins = [path for path in unreadable if path.with_suffix("") in stems]
    for what, paths in (
        ("saved maps", maps),
        ("another format of an image that is read", twins),
        ("not images", others),
    ):
        if paths:
            warn(f"Passed over, as {what}: {_listing(paths, folder)}.")
    return sorted({*images, *unreadable}.difference(twins))


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_hidden(path.name):
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and _leads_back(path)):
            yield from _files_in(path)


def _listing(paths: list[Path], folder: Path) -> str:
    """Some of each suffix, so that one odd picture is not lost among many tables."""
    by_suffix = defaultdict(list)
    for path in paths:
        by_suffix[path.suffix.lower()].append(_as_text(path.relative_to(folder)))
    parts = []
    for suffix, names in by_suffix.items():
        parts += names[:NAMED_PER_SUFFIX]
        if more := len(names[NAMED_PER_SUFFIX:]):
            parts.append(f"{more:,} more {suffix or 'with no suffix'}")
    return ", ".join(parts)


def _is_map(name: str) -> bool:
    match = MAP_FILE.fullmatch(name)
    return match is not None and has_image_suffix(match[1])


def _leads_back(link: Path) -> bool:
    return any(parent.resolve().is_relative_to(link.resolve()) for parent in link.parents)


def _format_of(path: Path) -> str | None:
    if not path.is_file():  # opening a pipe would wait for ever
        return None
    try:
        with path.open("rb") as file:
            return format_of(file)
    except OSError:
        return None


def _as_text(path: PurePath) -> str:
    """A name in another encoding cannot be written to a table as it is."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
