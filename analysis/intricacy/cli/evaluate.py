"""`intricacy evaluate`: test a model on another set of scored images."""

from json import dumps
from typing import Annotated

import typer

from intricacy.cli.image_options import Background, Frame, WhiteLevel
from intricacy.cli.options import AsJson, ImagesFolder, MeasuresFile, ModelName, ScoresFile
from intricacy.cli.scored_images import (
    ImageColumn,
    ScoreColumn,
    Sheet,
    flattened,
    print_figures,
    read_scored_images,
    with_interval,
)


def evaluate(
    scores: ScoresFile,
    model: ModelName,
    images: ImagesFolder = None,
    measures: MeasuresFile = None,
    include_seen: Annotated[
        bool,
        typer.Option("--include-seen", help="Keep the model's training images, which flatter it."),
    ] = False,
    image_column: ImageColumn = None,
    score_column: ScoreColumn = None,
    sheet: Sheet = None,
    white_level: WhiteLevel = None,
    background: Background = None,
    frame: Frame = None,
    json: AsJson = False,
) -> None:
    """Test a model on scored images that it was not trained on."""
    from intricacy import models
    from intricacy.images import Reading

    loaded = models.load_model(model)
    needs = models.Needs.to_predict(loaded, Reading(white_level, background, frame))
    inputs, values = read_scored_images(
        scores, images, measures, needs, image=image_column, score=score_column, sheet=sheet
    )
    found = models.evaluate(loaded, inputs, values, include_seen)
    if json:
        figures = {
            "model": model,
            "images": len(found.names),
            **flattened(pearson=found.pearson, spearman=found.spearman),
            "pearson_refit": found.pearson_refit,
            "relative": loaded.relative,
            "seen": found.seen,
            "notes": found.notes,
        }
        text = dumps(figures, indent=2)
    else:
        text = (
            f"{model}, on {len(found.names):,} images\n\n"
            f"Pearson r                   {with_interval(found.pearson)}\n"
            f"Spearman                    {with_interval(found.spearman)}\n"
            f"Pearson, logistic refitted  {found.pearson_refit:.3f}  (as the paper reports it)"
        )
    print_figures(text, found.notes, json)
