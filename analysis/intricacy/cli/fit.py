"""`intricacy fit`: from scores and images to a model file."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intricacy.cli.image_options import Background, Frame, WhiteLevel
from intricacy.cli.options import (
    MAX_SIDE_HELP,
    AsJson,
    ImagesFolder,
    Kind,
    MeasuresFile,
    ScoresFile,
    check_output,
    say,
)
from intricacy.cli.scored_images import (
    ImageColumn,
    ScoreColumn,
    Sheet,
    flattened,
    print_figures,
    read_scored_images,
    with_interval,
)
from intricacy.errors import InputError

if TYPE_CHECKING:
    from intricacy.models import Fit


def fit(
    scores: ScoresFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .json file for the model.")
    ] = None,
    images: ImagesFolder = None,
    measures: MeasuresFile = None,
    model: Annotated[
        Kind, typer.Option(help="The paper's swarm, ridge regression, or a head on DINOv2.")
    ] = Kind.PSO,
    seed: Annotated[int, typer.Option(min=0, help="For the swarm and the weights' resamples.")] = 0,
    max_side: Annotated[int | None, typer.Option(help=MAX_SIDE_HELP)] = None,
    image_column: ImageColumn = None,
    score_column: ScoreColumn = None,
    sheet: Sheet = None,
    white_level: WhiteLevel = None,
    background: Background = None,
    frame: Frame = None,
    json: AsJson = False,
) -> None:
    """Fit a model of complexity to scores, and cross-validate it."""
    from intricacy import models
    from intricacy.images import Reading
    from intricacy.tables import listing

    if output and output.suffix.lower() != ".json":
        raise InputError(f"A model is saved as JSON, so {output} should end in .json.")
    check_output(output)
    needs = models.Needs.to_fit(model, max_side, Reading(white_level, background, frame))
    inputs, values = read_scored_images(
        scores, images, measures, needs, image=image_column, score=score_column, sheet=sheet
    )
    if absent := [name for name in needs.measures if name not in inputs.measures]:
        say(f"The model does without what the table lacks: {listing(absent, 13)}.")
    fitted = models.fit(inputs, values, model.value, seed)
    if output:
        models.save_model(fitted.model, output)
    figures = dumps(_figures(fitted), indent=2) if json else _summary(fitted)
    print_figures(figures, fitted.notes, json)
    size = f"reduced to {inputs.max_side:,} pixels at most" if inputs.max_side else "at full size"
    saved = f"Saved the model as {output}. It takes images {size}."
    say(saved if output else "To keep the model, add -o MODEL.json.")


def _pictures(fitted: "Fit") -> int:
    return len(fitted.names) if fitted.pictures is None else int(fitted.pictures.max()) + 1


def _figures(fitted: "Fit") -> dict[str, Any]:
    cv = fitted.cv
    return {
        "model": fitted.model.kind,
        "images": len(fitted.names),
        "pictures": _pictures(fitted),
        "seed": fitted.seed,
        "train_pearson": fitted.train_pearson,
        **flattened(cv_pearson=cv.pearson, cv_spearman=cv.spearman, cv_rmse=cv.rmse),
        "folds": fitted.folds,
        "repeats": len(fitted.out_of_fold),
        "margin": fitted.model.margin,
        "runs": fitted.runs and fitted.runs.to_dict(),
        "weights": [weight.to_dict() | {"stable": weight.stable} for weight in fitted.weights],
        "notes": fitted.notes,
    }


def _summary(fitted: "Fit") -> str:
    images, pictures = len(fitted.names), _pictures(fitted)
    lines = [
        f"The {fitted.model.kind} model, on {images:,} images"
        + (f", which count as {pictures:,}" if pictures < images else ""),
        "",
        f"Training Pearson r        {fitted.train_pearson:.3f}  (flattering: it has seen them)",
        f"Cross-validated Pearson   {with_interval(fitted.cv.pearson)}",
        f"Cross-validated Spearman  {with_interval(fitted.cv.spearman)}",
        f"Cross-validated RMSE      {with_interval(fitted.cv.rmse, '.4g')}",
    ]
    if runs := fitted.runs:
        lines.append(
            f"Fitness of {runs.count:,} runs     {runs.mean:.3f}  "
            f"(SD {runs.sd:.3f}, from {runs.min:.3f} to {runs.max:.3f})"
        )
    if fitted.weights:
        header = f"{'Measure':22}{'Weight':>10}{'Run SD' if runs else '':>8}"
        lines += ["", f"{header}  95% of resamples"]
    form = ".3f" if runs else ".3g"  # A ridge weight is on the scale of the scores.
    for weight in fitted.weights:
        run_sd = "" if weight.run_sd is None else f"{weight.run_sd:.3f}"
        # A measure that is the same for every image has no weight in any fit.
        doubt = "not used" if weight.value == weight.resample_sd == 0 else "sign unstable"
        lines.append(
            f"{weight.measure:22}{weight.value:10{form}}{run_sd:>8}  "
            f"{weight.low:7{form}} to {weight.high:7{form}}"
            f"{'' if weight.stable else f'  {doubt}'}"
        )
    return "\n".join(lines)
