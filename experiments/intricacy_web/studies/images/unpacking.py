"""The files of an upload, whether they came alone or in a ZIP."""

import posixpath
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from unicodedata import category, normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.core.files import File

from intricacy.errors import InputError
from intricacy_web.studies import limits

MAX_NAME_LENGTH = 255
WINDOWS_LITTER = {"thumbs.db", "desktop.ini"}
# Room for the largest allowed ZIP, with long names and the twin that macOS adds to each file.
MAX_DIRECTORY_BYTES = 1000 * limits.MAX_ZIP_FILES
TOO_MANY = f"too many files: the limit is {limits.MAX_ZIP_FILES:,} in one ZIP"
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError, OverflowError)


class Entry(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]


class _Archive(File[Any]):
    def read(self, size: int = -1) -> Any:
        """ZipFile reads the whole directory at once, before its entries can be counted."""
        if size > MAX_DIRECTORY_BYTES:
            raise InputError(TOO_MANY)
        return self.file.read(size)  # type: ignore[union-attr]


def unpack(file: File[Any]) -> list[Entry]:
    """List the file itself, or what it holds if it is a ZIP. Nothing is unpacked until read."""
    name = normalize("NFC", file.name or "")
    file.seek(0)
    if not name.lower().endswith(".zip"):
        return [Entry(name, file.size, file.read)]
    archive = _open(_Archive(file))
    members = [(path, info) for info in archive.infolist() if (path := _path_of(info))]
    if not members:
        raise InputError("this ZIP holds no images")
    if len(members) > limits.MAX_ZIP_FILES:
        raise InputError(TOO_MANY)
    if sum(info.file_size for _, info in members) > limits.MAX_ZIP_BYTES:
        raise InputError(
            f"too large: the limit is {limits.MAX_ZIP_BYTES // limits.MB:,} MB for a ZIP, unpacked"
        )
    if any(info.flag_bits & 1 for _, info in members):
        raise InputError("this ZIP is protected by a password")
    # Of the other methods, Python reads some not at all, and the rest without a bound on memory.
    if any(info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for _, info in members):
        raise InputError("this ZIP uses a rare compression method: unpack it and add the folder")
    top = _top_folder([path for path, _ in members])
    return [
        Entry(str(path).removeprefix(top), info.file_size, partial(_read, archive, info))
        for path, info in sorted(members, key=lambda member: member[0])
    ]


def check_entry(entry: Entry) -> None:
    if entry.size > limits.MAX_FILE_BYTES:
        raise InputError(limits.FILE_TOO_LARGE)
    if not entry.size:
        raise InputError("the file is empty")
    if entry.name.lower().endswith(".zip"):
        raise InputError("a ZIP inside a ZIP: add it by itself")
    if not 0 < len(entry.name) <= MAX_NAME_LENGTH:
        raise InputError(f"its name must be 1 to {MAX_NAME_LENGTH} characters long")
    if any(category(character) in ("Cc", "Cs") for character in entry.name):
        raise InputError("its name holds a control character")


def _top_folder(paths: list[PurePosixPath]) -> str:
    """Images are named from the folder that holds them all, whatever else lies beside it."""
    from intricacy.images import has_image_suffix

    images = [path for path in paths if has_image_suffix(path)] or paths
    return posixpath.commonpath([path.parent for path in images]) + "/"


def _open(file: _Archive) -> ZipFile:
    try:
        try:
            # macOS writes UTF-8 names without the flag that says so.
            return ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return ZipFile(file)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("not a ZIP, or a damaged or truncated one") from error


def _path_of(info: ZipInfo) -> PurePosixPath | None:
    """None for folders, and for the files that systems add by themselves."""
    from intricacy.images import is_hidden

    # PowerShell separates folders with backslashes.
    *folders, name = normalize("NFC", info.filename).replace("\\", "/").split("/")
    path = PurePosixPath(*(folder for folder in folders if folder != ".."), name)
    return None if name in ("", ".") or name.lower() in WINDOWS_LITTER or is_hidden(path) else path


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    try:
        with archive.open(info) as member:
            # In pieces, since the size that the ZIP declares may be a lie.
            return b"".join(iter(partial(member.read, limits.MB), b""))
    except DAMAGE as error:
        raise InputError("damaged inside the ZIP") from error
