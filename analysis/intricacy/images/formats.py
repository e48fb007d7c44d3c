"""Telling a file's format from its first bytes, whatever its name says."""

import re
from typing import IO

READABLE = "JPEG, PNG, TIFF, HEIC, WebP, AVIF, BMP, GIF or PNM"
HEAD_BYTES = 1024

# The first match counts. Those that are not read are here so that they are refused by name.
SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "camera raw": rb"II\*\0.{4}CR|II(RO|RS|U\0)|MMOR|FUJIFILMCCD|\0MRM|FOVb|.{4}ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb".{4}ftyp(avi[fs]|m[is]f1(.{4}){1,6}avi[fs])",
    "HEIC": rb".{4}ftyp(he[iv][cxms]|m[is]f1)",
    "WebP": rb"RIFF.{4}WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PNM": rb"P[1-6f]\s+(#[^\n]*\n\s*)*\d+\s",
    "SVG": rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg\b",
    "PDF": rb"%PDF-",
    "PostScript": rb"%!PS|\xc5\xd0\xd3\xc6",
    "Windows metafile": rb"\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "JPEG XR": rb"II\xbc\x01",
    "Photoshop": rb"8BPS",
    "GIMP": rb"gimp xcf",
    "ICO": rb"\0\0[\x01\x02]\0[\x01-\x40]\0.{3}\0",
    "ICNS": rb"icns\0",
    "PCX": rb"\x0a[\0\x02-\x05]\x01[\x01\x02\x04\x08]",
    "OpenEXR": rb"v/1\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "PAM or colour PFM": rb"P7\nWIDTH|PF\n\d",
    "DICOM": rb".{128}DICM",
    "FITS": rb"SIMPLE  =",
    "QOI": rb"qoif",
    "DDS": rb"DDS \|",
    "SGI": rb"\x01\xda[\0\x01][\x01\x02]",
    "Sun raster": rb"\x59\xa6\x6a\x95",
    "XPM": rb"/\* XPM \*/",
    "TGA": rb"\0\0[\x02\x03\x0a\x0b]\0{5}.{8}[\x08\x10\x18\x20]",
}
_PATTERNS = {name: re.compile(pattern, re.DOTALL) for name, pattern in SIGNATURES.items()}


def format_of(file: IO[bytes]) -> str | None:
    """A key of `SIGNATURES`, or None if the file is no picture that is known. Rewinds the file."""
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(head)), None)
