"""Writing a backup, while the server runs."""

import base64
import itertools
import json
import os
import shutil
import tempfile
from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.utils import timezone

from intricacy.errors import InputError
from intricacy_web import participant_key
from intricacy_web.operations import schema
from intricacy_web.operations.backups.archive import FILE, MANIFEST, TABLE, Manifest
from intricacy_web.studies.snapshot import snapshot

BATCH_ROWS = 2000


def save_backup(path: Path) -> Manifest:
    """The file appears only when it is complete, readable by its owner alone."""
    schema.require_database()
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch) / path.name
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _write(archive)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return manifest


def _write(archive: ZipFile) -> Manifest:
    with snapshot():
        migrations = schema.applied_migrations()
        tables = schema.lasting_tables(migrations)
        rows = {table._meta.label_lower: _write_table(archive, table) for table in tables}
        files = sorted(schema.stored_files(tables))
    files.append(participant_key.FILE_NAME)
    manifest = Manifest(made_at=timezone.now(), migrations=migrations, rows=rows, files=[])
    for name in files:
        # A lost image must not keep the ratings from being saved.
        try:
            _write_file(archive, name)
        except FileNotFoundError:
            manifest.missing_files.append(name)
        else:
            manifest.files.append(name)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _write_table(archive: ZipFile, table: schema.Table) -> int:
    columns = [field.attname for field in table._meta.concrete_fields]
    rows = table._base_manager.order_by("pk").values_list(*columns).iterator(BATCH_ROWS)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    count = 0
    with archive.open(TABLE.format(table._meta.label_lower), "w", force_zip64=True) as entry:
        entry.write(f"{encode(columns)}\n".encode())
        while batch := list(itertools.islice(rows, BATCH_ROWS)):
            entry.write("".join(f"{encode(row)}\n" for row in batch).encode())
            count += len(batch)
    return count


def _as_text(value: date | bytes | memoryview) -> str:
    """The forms that a field's `to_python` reads. Django's own encoder drops microseconds."""
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def _write_file(archive: ZipFile, name: str) -> None:
    # An entry made from a ZipInfo is not compressed, and images gain nothing from that.
    entry = ZipInfo(FILE.format(name))
    with default_storage.open(name) as source, archive.open(entry, "w") as target:
        shutil.copyfileobj(source, target)
