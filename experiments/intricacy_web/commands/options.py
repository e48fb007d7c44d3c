"""What the platform's commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from intricacy_web import data_dir

Host = Annotated[
    str, typer.Option(help="The IP address to listen on. Beyond loopback, set INTRICACY_URL too.")
]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
DataDir = Annotated[
    Path,
    typer.Option(
        envvar=data_dir.VARIABLE, file_okay=False, help="Where the database and images are kept."
    ),
]
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_DATA_DIR = data_dir.DEFAULT


def start_django(folder: Path, alone: bool = False) -> None:
    """Set Django up on this data directory, for this process and those that it starts.

    A command that will need the database `alone` must not occupy it with a second connection.
    """
    import django

    os.environ[data_dir.VARIABLE] = str(folder.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "intricacy_web.settings"
    django.setup()
    from intricacy_web.operations import occupancy

    if alone:
        occupancy.check_no_restore()
    else:
        occupancy.occupy()
