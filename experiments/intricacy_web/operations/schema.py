"""The tables as a set of migrations leaves them, which may be an earlier release's."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from intricacy.errors import InputError

Migration = tuple[str, str]
Table = type[Any]  # a model class that the migrations built

# Who is signed in, who failed to, and which forms were sent mean nothing elsewhere or later.
PASSING_APPS = {"sessions", "axes", "forms"}


def applied_migrations() -> list[Migration]:
    try:
        return sorted(MigrationRecorder(connection).applied_migrations())
    except OperationalError as error:
        raise InputError(f"The database cannot be reached: {str(error).strip()}") from error


def migrate() -> None:
    """Bring the database up to this release. Django itself would run on a later one's tables."""
    _loader_that_knows(applied_migrations())
    call_command("migrate", verbosity=0)


def require_database() -> None:
    if not applied_migrations():
        raise InputError(
            f"There is no Intricacy database at {settings.DATABASES['default']['NAME']}. "
            "Give the server's --data-dir, or its DATABASE_URL."
        )


def all_tables(migrations: list[Migration]) -> list[Table]:
    apps = _loader_that_knows(migrations).project_state(migrations).apps
    return [table for table in apps.get_models(include_auto_created=True) if not table._meta.proxy]


def lasting_tables(migrations: list[Migration]) -> list[Table]:
    return [table for table in all_tables(migrations) if table._meta.app_label not in PASSING_APPS]


def stored_files(tables: Iterable[Table]) -> set[str]:
    """The names of the files that rows refer to."""
    return {
        name
        for table in tables
        for field in table._meta.concrete_fields
        if isinstance(field, models.FileField)
        for name in table._base_manager.values_list(field.attname, flat=True)
        if name
    }


def _loader_that_knows(migrations: list[Migration]) -> MigrationLoader:
    loader = MigrationLoader(None)
    if not set(migrations) <= set(loader.graph.nodes):
        raise InputError("These data come from a newer release of Intricacy. Upgrade first.")
    return loader
