"""`intricacy predict`: how complex images will look, with no ratings."""

from pathlib import Path
from typing import Annotated

import typer

from intricacy.cli.image_options import Background, Frame, WhiteLevel
from intricacy.cli.options import ModelName, check_output, say


def predict(
    paths: Annotated[list[Path], typer.Argument(help="Images, or folders of them.")],
    model: ModelName = "general",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .csv, .xlsx, .xls or .json file. Without it, CSV is printed."
        ),
    ] = None,
    maps: Annotated[
        Path | None, typer.Option(help="A folder for maps of where the complexity lies.")
    ] = None,
    white_level: WhiteLevel = None,
    background: Background = None,
    frame: Frame = None,
) -> None:
    """Predict how complex images look to people, each with an interval.

    The interval aims to hold 95% of scores. A built-in model's is wide, since it must allow for
    any kind of image. An image that cannot be read is named, the others are predicted, and the
    exit status is 1.
    """
    from intricacy import models, tables
    from intricacy.errors import InputError
    from intricacy.images import Reading, find_images

    tables.table_format(output)
    check_output(output)
    if output and output.resolve() == Path(model).resolve():
        raise InputError(f"{output} holds the model. Choose another file to write to.")
    loaded, files = models.load_model(model), find_images(paths, say)
    reading = Reading(white_level, background, frame)
    found = list(models.predict_files(files, loaded, say, maps, reading))
    if not found:
        raise InputError("None of the images can be read.")

    if loaded.relative:
        scale = f"relative to these {len(found)} images"
        header, rows = ["scale"], [[scale] for _ in found]
        say(f"The values are {scale}, and cannot be compared with those of another set.")
    else:
        header, rows = ["low", "high"], [[*(one.interval or (None, None))] for one in found]
    tables.write_table(
        output,
        ["image", "complexity", *header],
        [[one.image, one.complexity, *row] for one, row in zip(found, rows, strict=True)],
    )
    if len(found) < len(files):
        raise typer.Exit(1)
