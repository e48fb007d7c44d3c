"""The `intricacy` program: the library's commands, and those of the platform."""

import atexit
import gc
import os
import sys


def main() -> None:
    _start_quickly()
    from intricacy import cli
    from intricacy_web.commands.backup import backup, restore
    from intricacy_web.commands.demo import demo
    from intricacy_web.commands.participant_key import new_participant_key
    from intricacy_web.commands.serve import serve
    from intricacy_web.commands.sign_in import sign_in
    from intricacy_web.commands.simulate import simulate

    cli.main([demo, serve, sign_in, simulate, backup, restore, new_participant_key, *cli.COMMANDS])


def _start_quickly() -> None:
    """Settings for the whole process, which a program may choose and a library may not."""
    # Imports make many objects that all stay. Looking for garbage among them, as they load and
    # again at exit, is a large part of a short command.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    # NumPy would start a thread per core, each spinning for a while. The work has its own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _skip_last_collection() -> None:
    if "django" not in sys.modules:  # whose database connections are closed by it
        gc.freeze()
