"""The key of the hashes that stand in for participants' outside IDs.

It lies with the images. There every machine finds it, a backup carries it to the next
installation, and a copy of the database alone does not have it. `operations.key_check` makes it.
"""

from functools import cache

from django.core.files.storage import default_storage

FILE_NAME = "participant-key"


@cache
def participant_key() -> str:
    with default_storage.open(FILE_NAME) as file:
        return str(file.read(), "ascii", "replace")
