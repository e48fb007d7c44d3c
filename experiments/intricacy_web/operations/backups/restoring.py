"""Loading a backup. The database changes in one transaction, so a failure leaves it as it was."""

import io
import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from pydantic import ValidationError

from intricacy.errors import InputError
from intricacy_web.operations import occupancy, schema
from intricacy_web.operations.backups.archive import FILE, MANIFEST, TABLE, Manifest
from intricacy_web.operations.backups.erasures import erase_again, known_erasures
from intricacy_web.operations.backups.saving import save_backup
from intricacy_web.studies.bulk import insert_rows

USERS_DATA = {"studies.study", "auth.user"}
# JSON holds these as the database takes them. Converting each would be most of the work.
PLAIN_FIELDS = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.ForeignKey,
    models.IntegerField,
    models.TextField,
)


def restore_backup(path: Path, overwrite: bool, say: Callable[[str], None]) -> Manifest:
    _has_data(overwrite)  # said first, so that nobody stops a server for nothing
    with occupancy.alone():
        manifest = _checked_manifest(path)
        tables = schema.lasting_tables(manifest.migrations)
        if _has_data(overwrite):
            replaced = settings.DATA_DIR / f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
            save_backup(replaced)
            say(f"What was here is saved in {replaced}. Delete it when you no longer need it.")
        present = schema.all_tables(schema.applied_migrations())
        replaced_files, erasures = schema.stored_files(present), known_erasures(present)

        # SQLite can alter tables inside a transaction only if its key checks are off beforehand.
        with (
            ZipFile(path) as archive,
            connection.constraint_checks_disabled(),
            transaction.atomic(),
        ):
            _rebuild_tables(present, manifest.migrations)
            _load_tables(archive, tables, manifest)
            _migrate_forward()
            erased = erase_again(erasures)
            for name in manifest.files:
                _load_file(archive, name)

        if erased:
            say(f"Erased again, having withdrawn or been screened out since the backup: {erased:,}")
        for name in replaced_files - {*manifest.files, *manifest.missing_files}:
            default_storage.delete(name)
        schema.migrate()  # for what Django does after migrating, such as adding permissions
    return manifest


def _has_data(may_overwrite: bool) -> bool:
    present = schema.all_tables(schema.applied_migrations())
    has_data = any(
        table._base_manager.exists() for table in present if table._meta.label_lower in USERS_DATA
    )
    if has_data and not may_overwrite:
        raise InputError(
            "This installation already has studies or accounts. Restore into an empty one, or "
            "add --overwrite to replace them."
        )
    return has_data


def _checked_manifest(path: Path) -> Manifest:
    """Read all of the backup once, to check that it is whole."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            promised = {*map(TABLE.format, manifest.rows), *map(FILE.format, manifest.files)}
            if archive.testzip() or not promised <= set(archive.namelist()):
                raise BadZipFile
    except (BadZipFile, KeyError, zlib.error):
        raise InputError(f"{path} is damaged, or is not a backup of Intricacy.") from None
    except ValidationError:
        raise InputError(f"{path} is not a backup that this release of Intricacy reads.") from None
    return manifest


def _rebuild_tables(present: list[schema.Table], migrations: list[schema.Migration]) -> None:
    with connection.schema_editor() as editor:
        for table in present:
            name = editor.quote_name(table._meta.db_table)
            editor.execute(editor.sql_delete_table % {"table": name})
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.flush()
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan)


def _load_tables(archive: ZipFile, tables: list[schema.Table], manifest: Manifest) -> None:
    for table in tables:
        _load_table(archive, table)
        if table._base_manager.count() != manifest.rows[table._meta.label_lower]:
            raise InputError(f"{archive.filename} is damaged: rows are missing from it.")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _migrate_forward() -> None:
    def check_keys(action: str, *_: object) -> None:
        # PostgreSQL alters no table while checks of its rows are waiting for the commit.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_keys)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _load_table(archive: ZipFile, table: schema.Table) -> None:
    with connection.cursor() as cursor:
        # A migration may have put rows here, and the backup has them too.
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(table._meta.db_table)}")
    with archive.open(TABLE.format(table._meta.label_lower)) as entry:
        lines = map(json.loads, io.TextIOWrapper(entry, "utf-8"))
        fields = [table._meta.get_field(column) for column in next(lines)]
        insert_rows(table, [field.column for field in fields], _converted(lines, fields))


def _converted(rows: Iterator[list[Any]], fields: list[Any]) -> Iterator[list[Any]]:
    database = transaction.get_connection()  # `connection` looks it up again at each use
    others = [(at, field) for at, field in enumerate(fields) if not isinstance(field, PLAIN_FIELDS)]
    for row in rows:
        for at, field in others:
            row[at] = field.get_db_prep_save(field.to_python(row[at]), database)
        yield row


def _load_file(archive: ZipFile, name: str) -> None:
    content = archive.read(FILE.format(name))
    if default_storage.exists(name):
        with default_storage.open(name) as present:
            if present.read() == content:
                return
        default_storage.delete(name)
    default_storage.save(name, ContentFile(content))
