"""The options of every command that loads images: the fields of `intricacy.images.Reading`."""

from enum import StrEnum
from typing import Annotated

import typer

PANEL = "Images that do not settle their own picture"


class Ground(StrEnum):
    WHITE = "white"
    GRAY = "gray"
    BLACK = "black"


WhiteLevel = Annotated[
    float | None,
    typer.Option(
        metavar="VALUE",
        help="The value that is white, where a file's depth does not tell: 4095 for 12 bits in 16.",
        rich_help_panel=PANEL,
    ),
]
Background = Annotated[
    Ground | None,
    typer.Option(help="What transparency is laid on. By default, white.", rich_help_panel=PANEL),
]
Frame = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Which of several frames, pages or channels to use. By default, the first.",
        rich_help_panel=PANEL,
    ),
]
