"""`intricacy report`: from a study's files to its Methods and Results."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intricacy.cli.describing import describing, read
from intricacy.cli.image_options import Background, Frame, WhiteLevel
from intricacy.cli.options import MAX_SIDE_HELP, Kind, check_output, say
from intricacy.cli.scores import ESTIMATOR_HELP, OUTLIER_HELP, Estimator, outlier_limit
from intricacy.errors import InputError

if TYPE_CHECKING:
    from intricacy.tables import Description


def _option(text: str, panel: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=text, rich_help_panel=panel)
    return option


@describing
def report(
    table: Annotated[
        list[Path], typer.Argument(help="Tables of ratings, folders of them, or a table of scores.")
    ],
    stated: "Description",
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The page. Its figures go in a folder beside it.")
    ] = Path("report.html"),
    title: Annotated[str, typer.Option(help="The study's name.")] = "Complexity study",
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Label it as simulated. An export says so itself.")
    ] = False,
    images: Annotated[Path | None, _option("The folder of images.", "Files")] = None,
    measures: Annotated[Path | None, _option("Their measures, if you have them.", "Files")] = None,
    participants: Annotated[
        Path | None, _option("Columns participant, and age, gender or status.", "Files")
    ] = None,
    answers: Annotated[
        Path | None, _option("Columns participant and answer, and codes if confirmed.", "Files")
    ] = None,
    criteria: Annotated[
        Path | None,
        _option("Your own list: criterion, keywords, measures.", "Files"),
    ] = None,
    estimator: Annotated[Estimator | None, _option(ESTIMATOR_HELP, "Scores")] = None,
    outlier_sd: Annotated[float | None, _option(OUTLIER_HELP, "Scores")] = None,
    score_column: Annotated[
        str | None, _option("Take this column's means, and no raw ratings.", "Scores")
    ] = None,
    model: Annotated[
        Kind | None, _option("The model that the report is about. By default, pso.", "Model")
    ] = None,
    compare_deep: Annotated[
        bool,
        typer.Option(
            "--compare-deep", help="Set the deep model beside it.", rich_help_panel="Model"
        ),
    ] = False,
    seed: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="For the swarm, the resamples and the permutations.",
            rich_help_panel="Model",
        ),
    ] = None,
    max_side: Annotated[int | None, _option(MAX_SIDE_HELP, "Model")] = None,
    white_level: WhiteLevel = None,
    background: Background = None,
    frame: Frame = None,
) -> None:
    """Write a study's Methods and Results as one HTML page, with figures as SVG and PDF.

    Only the table is needed. The page says what the files that you leave out would have added.
    """
    from intricacy.images import Reading
    from intricacy.report import findings_from_files, render

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so {output} should end in .html.")
    check_output(output)
    if not (images or measures):
        given = {"model": model, "compare-deep": compare_deep or None, "seed": seed}
        _refuse(given | {"max-side": max_side}, "without --images or --measures")
    if not images:
        choices = {"white-level": white_level, "background": background, "frame": frame}
        _refuse(choices, "without --images")
    limit = outlier_limit(outlier_sd, estimator)
    found = read(table, replace(stated, score=score_column), "either")
    if found.scores:
        _refuse({"estimator": estimator, "outlier-sd": outlier_sd}, "on a table of scores")
    findings = findings_from_files(
        found,
        images=images,
        measures=measures,
        participants=participants,
        answers=answers,
        criteria=criteria,
        title=title,
        simulated=simulated,
        estimator=(estimator or Estimator.ADJUSTED).value,
        outlier_sd=limit,
        model=(model or Kind.PSO).value,
        compare_deep=compare_deep,
        seed=seed or 0,
        max_side=max_side,
        reading=Reading(white_level, background, frame),
    )
    folder = render(findings).write(output)
    for note in findings.notes:
        if note not in found.notes:
            say(note)
    if findings.why_no_model:
        say(f"The report has no models. {findings.why_no_model}")
    say(f"Wrote {output}{f', and its figures to {folder}' if folder else ''}.")


def _refuse(options: Mapping[str, object], when: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name} has no effect {when}. Leave it out.")
