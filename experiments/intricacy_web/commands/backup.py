import sys
from pathlib import Path
from typing import Annotated

import typer

from intricacy_web.commands import options


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The ZIP file to write.")],
    data_dir: options.DataDir = options.DEFAULT_DATA_DIR,
) -> None:
    """Save the database and the images in one file. Studies can go on meanwhile."""
    options.start_django(data_dir)
    from intricacy_web.operations.backups.saving import save_backup

    saved = save_backup(file)
    print(f"Saved {file} ({saved})")
    if saved.missing_files:
        sys.exit(
            "The backup has every table, but lacks these files, which are missing from storage. "
            "If images were being removed just now, back up again.\n"
            + "\n".join(saved.missing_files)
        )


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")],
    data_dir: options.DataDir = options.DEFAULT_DATA_DIR,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Replace the studies and accounts, after backing them up."
        ),
    ] = False,
) -> None:
    """Load a backup into SQLite or PostgreSQL. Stop the server and the workers first."""
    options.start_django(data_dir, alone=True)
    from intricacy_web.operations.backups.restoring import restore_backup

    print(f"Restored {file} ({restore_backup(file, overwrite, print)})")
