"""What a worker does as it starts. Celery imports each app's module of this name."""

import sys

from celery.signals import worker_init, worker_process_init

from intricacy.errors import InputError
from intricacy_web.operations import occupancy


@worker_init.connect
def refuse_during_a_restore(**_: object) -> None:
    try:
        occupancy.check_no_restore()
    except InputError as error:
        sys.exit(f"Error: {error}")  # Celery would log any other exception, and carry on


@worker_process_init.connect
def occupy_the_database(**_: object) -> None:
    """In the process that runs the tasks, since a connection must not cross a fork."""
    occupancy.occupy_in_the_background()
