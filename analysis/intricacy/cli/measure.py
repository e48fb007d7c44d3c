"""`intricacy measure`: from images to a table of measures."""

from pathlib import Path
from typing import Annotated

import typer

from intricacy.cli.image_options import Background, Frame, WhiteLevel
from intricacy.cli.options import check_output, say
from intricacy.measures.registry import MEASURES, select


def measure(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Image files, and folders of them.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .xlsx or .json file. Without it, CSV goes to standard output.",
        ),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(metavar="NAME,...", help=f"Just some of: {', '.join(MEASURES)}."),
    ] = None,
    max_side: Annotated[
        int,
        typer.Option(
            metavar="N", help="Reduce larger images to this longest side; 0 keeps their size."
        ),
    ] = 1024,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Images measured at once. By default, one per core."),
    ] = None,
    maps_folder: Annotated[
        Path | None,
        typer.Option(
            "--maps", metavar="DIR", help="Save each image's edges, regions and clutter map here."
        ),
    ] = None,
    white_level: WhiteLevel = None,
    background: Background = None,
    frame: Frame = None,
) -> None:
    """Compute the paper's 11 measures, Feature Congestion and Subband Entropy.

    Unless --only is given, what else the models need follows: extra features and a thumbnail.
    An image that cannot be used is named, the others are measured, and the exit status is 1.
    """
    from intricacy import measures
    from intricacy.images import Reading, check_max_side, find_images
    from intricacy.models import FEATURES, extra_features, perceptual_fingerprint, size_notes
    from intricacy.tables import table_format, write_table

    wanted = None if only is None else [name.strip() for name in only.strip(", ").split(",")]
    names = [entry.name for entry in select(wanted)]
    check_max_side(max_side)
    check_output(output)
    table_format(output)
    reading = Reading(white_level, background, frame)
    files = find_images(paths, say)
    if maps_folder:
        maps_folder.mkdir(parents=True, exist_ok=True)

    sizes: dict[str, tuple[int, int]] = {}

    def row(name: str, picture: measures.Picture) -> list[str | float]:
        height, width, _ = picture.pixels.shape
        sizes[name] = (width, height)
        values = picture.measure(names).values()
        if maps_folder:
            measures.save_maps(measures.maps(picture), maps_folder, name)
        cells: list[str | float] = [name, *values, width, height, max_side]
        if not wanted:
            cells += extra_features(picture.pixels).values()
            cells.append(perceptual_fingerprint(picture.pixels))
        return cells

    rows = []
    for result in measures.map_images(
        row, files, max_side, jobs, progress=True, reading=reading, warn=say
    ):
        if isinstance(result, measures.Refused):
            say(f"Refused {result}")
        else:
            rows.append(result)
    if rows:
        for_models = () if wanted else (*FEATURES, "thumbnail")
        write_table(output, ["image", *names, "width", "height", "max_side", *for_models], rows)
        measured = sorted(sizes)
        for note in size_notes(measured, [sizes[name] for name in measured]):
            say(note)
    if len(rows) < len(files):
        say(f"Measured {len(rows):,} of {len(files):,} images.")
        raise typer.Exit(1)
