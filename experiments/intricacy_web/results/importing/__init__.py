"""Ratings or mean scores that were collected elsewhere. These modules load NumPy."""

from intricacy_web.results.importing.admission import Review, Upload, import_files, review
from intricacy_web.results.importing.writing import remove_import

__all__ = ["Review", "Upload", "import_files", "remove_import", "review"]
