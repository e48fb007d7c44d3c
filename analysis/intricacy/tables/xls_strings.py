"""An XLS file's table of strings, cut into records only between whole characters.

xlwt cuts after any two bytes, which may be the first half of an emoji. Readers decode each record
on its own, and then refuse the file or garble the text. xlwt has no public hook for this.
"""

from struct import pack
from typing import Any

import xlwt
from xlwt.BIFFRecords import SharedStringTable

RECORD_BYTES = 8224
IS_UTF16 = b"\x01"


class _WholeCharacters(SharedStringTable):  # type: ignore[misc]
    _current_piece: bytes

    def _add_to_sst(self, text: str) -> None:
        units = len(text.encode("utf-16-le")) // 2
        if units == len(text):
            super()._add_to_sst(text)
            return
        first, *rest = (character.encode("utf-16-le") for character in text)
        self._save_atom(pack("<H", units) + IS_UTF16 + first)
        for character in rest:
            if len(self._current_piece) + len(character) > RECORD_BYTES:
                self._new_piece()
                self._current_piece = IS_UTF16
            self._current_piece += character


def new_workbook() -> Any:
    book = xlwt.Workbook(encoding="utf-8")
    book._Workbook__sst = _WholeCharacters(book.encoding)
    return book
