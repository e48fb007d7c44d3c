"""The files of an upload, whether they came alone or in a ZIP."""

import posixpath
import struct
import zlib
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.core.files import File

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.images import rendering
from intricacy_web.studies.images.naming import check_name

if TYPE_CHECKING:
    from intricacy.images import Loaded

UNICODE_PATH = 0x7075  # the ID of an extra field
# Room for the largest allowed ZIP, with long names and the twin that macOS adds to each file.
MAX_DIRECTORY_BYTES = 1000 * limits.MAX_ZIP_FILES
TOO_MANY = f"too many files: the limit is {limits.MAX_ZIP_FILES:,} in one ZIP"
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError, OverflowError)


@dataclass
class Entry:
    name: str
    size: int
    read: Callable[[], bytes]
    reading: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""

    def load(self, max_side: int, content: bytes | None = None) -> "Loaded":
        """`content` is for a caller who has read it already."""
        loaded = rendering.load(content or self.read(), max_side, self.reading)
        self.note = loaded.note and f"{loaded.note} is used"
        return loaded


class ChosenFile(File[Any]):
    """A file with the researcher's choices on how to read it: the fields of a `Reading`."""

    def __init__(
        self, file: Any, name: str | None, reading: Mapping[str, Any], only: Container[str] = ()
    ) -> None:
        super().__init__(file, name)
        self.reading = reading
        self.only = only  # of a ZIP that is sent again, the names that are wanted


class _Archive(File[Any]):
    def read(self, size: int = -1) -> Any:
        """ZipFile reads the whole directory at once, before its entries can be counted."""
        if size > MAX_DIRECTORY_BYTES:
            raise InputError(TOO_MANY)
        return self.file.read(size)  # type: ignore[union-attr]


def unpack(file: File[Any]) -> list[Entry]:
    """List the file itself, or what it holds if it is a ZIP. Nothing is unpacked until read."""
    name = normalize("NFC", file.name or "")
    reading, only = (file.reading, file.only) if isinstance(file, ChosenFile) else ({}, ())
    file.seek(0)
    if not name.lower().endswith(".zip"):
        return [Entry(name, file.size, file.read, reading)]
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
    entries = [
        Entry(str(path).removeprefix(top), info.file_size, partial(_read, archive, info), reading)
        for path, info in sorted(members, key=lambda member: member[0])
    ]
    return [entry for entry in entries if not only or entry.name in only]


def check_entry(entry: Entry) -> None:
    if entry.size > limits.MAX_FILE_BYTES:
        raise InputError(limits.FILE_TOO_LARGE)
    if not entry.size:
        raise InputError("the file is empty")
    if entry.name.lower().endswith(".zip"):
        raise InputError("a ZIP inside a ZIP: add it by itself")
    check_name(entry.name)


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
            # Windows in western Europe and Latin America. It has the letters of ZIP's own 437 too.
            return ZipFile(file, metadata_encoding="cp850")
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("not a ZIP, or a damaged or truncated one") from error


def _path_of(info: ZipInfo) -> PurePosixPath | None:
    """None for folders, and for the files that systems add by themselves."""
    from intricacy.images import is_hidden

    # PowerShell separates folders with backslashes.
    *folders, name = normalize("NFC", _full_name(info)).replace("\\", "/").split("/")
    path = PurePosixPath(*(folder for folder in folders if folder != ".."), name)
    return None if name in ("", ".") or is_hidden(path) else path


def _full_name(info: ZipInfo) -> str:
    """7-Zip and WinRAR add the name in UTF-8, which Python reads only from 3.12 on."""
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == UNICODE_PATH and size > 5:  # after a version and a checksum
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return info.filename


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    try:
        with archive.open(info) as member:
            # In pieces, since the size that the ZIP declares may be a lie.
            return b"".join(iter(partial(member.read, limits.MB), b""))
    except DAMAGE as error:
        raise InputError("damaged inside the ZIP") from error
