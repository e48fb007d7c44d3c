"""The command line: one module per command.

A command imports NumPy and the rest inside its function, so that `--help` and every other command
start quickly.
"""

import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from typing import cast

import typer

from intricacy.cli.describing import worded
from intricacy.cli.evaluate import evaluate
from intricacy.cli.fit import fit
from intricacy.cli.measure import measure
from intricacy.cli.predict import predict
from intricacy.cli.report import report
from intricacy.cli.scores import scores
from intricacy.errors import InputError

Command = Callable[..., None]
COMMANDS: tuple[Command, ...] = (measure, scores, fit, predict, evaluate, report)


def build_app(commands: Sequence[Command] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Measure how complex images look to people, and predict it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        app.command()(command)
    return app


def main(commands: Sequence[Command] = COMMANDS) -> None:
    """Run the command line. What the user can fix is reported without a traceback."""
    # Windows writes redirected output in a code page, which lacks most names' letters.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="backslashreplace")
    # Typer builds a validator for each option of each command, which takes a while.
    named = [command for command in commands if [command.__name__] == sys.argv[1:2]]
    app = build_app(named or commands)
    app.callback()(lambda: None)  # so that a single command is still called by its name
    try:
        app(prog_name="intricacy")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {worded(error)}")
