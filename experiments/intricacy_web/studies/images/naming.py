"""Images' names. Exports and imports know an image by its name, so no two in a study share one."""

import re
from pathlib import PurePosixPath
from unicodedata import category

from intricacy.errors import InputError

MAX_NAME_LENGTH = 255


def check_name(name: str) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"its name must be 1 to {MAX_NAME_LENGTH} characters long")
    if any(category(character) in ("Cc", "Cs") for character in name):
        raise InputError("its name holds a control character")


def practice_name(name: str) -> str:
    """For a practice image whose own name is that of an image to rate."""
    return f"practice/{name}"[:MAX_NAME_LENGTH]


def is_copy_of(name: str, original: str) -> bool:
    """As systems name copies, in any language: "a copy", "a (2)", "a - Kopie", "Copia di a"."""
    stem, original_stem = PurePosixPath(name).stem, PurePosixPath(original).stem
    pattern = rf"(\D+ )?{re.escape(original_stem)}([ _(-].+)?"
    return stem != original_stem and re.fullmatch(pattern, stem) is not None
