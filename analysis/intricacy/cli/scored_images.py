"""What `fit` and `evaluate` share: reading scored images, and printing figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intricacy.cli.options import say

if TYPE_CHECKING:
    from intricacy.models import Estimate, Inputs, Needs
    from intricacy.models.records import Floats


def _in_scores(text: str) -> Any:
    return typer.Option(metavar="NAME", help=text, rich_help_panel="The table of scores")


ImageColumn = Annotated[str | None, _in_scores("The column that names the images.")]
ScoreColumn = Annotated[str | None, _in_scores("The column of scores, if it is not score.")]
Sheet = Annotated[str | None, _in_scores("The sheet, in a workbook.")]


def read_scored_images(
    scores: Path, images: Path | None, measures: Path | None, needs: "Needs", **where: str | None
) -> tuple["Inputs", "Floats"]:
    """`where` holds the keywords of `read_score_table`."""
    from intricacy import models, tables

    table = tables.read_score_table(scores, say, **where)
    say(table.summary)
    inputs, values = models.read_study(table, images, measures, needs, say)
    source = f"Measured {len(inputs):,} of them in {images}."
    if measures:
        found = tables.listing(list(inputs.measures), 13)
        source = f"Read the measures of {len(inputs):,} of them from {measures}: {found}."
    say(source)
    return inputs, values


def print_figures(figures: str, notes: Sequence[str], as_json: bool) -> None:
    """Notes go to standard error, but one on mixed sizes stays with the figures that it spoils."""
    from intricacy.models.sizes import SIZES_DIFFER

    beside = [note for note in notes if note.startswith(SIZES_DIFFER) and not as_json]
    for note in notes:
        if note not in beside:
            say(note)
    print("\n\n".join([figures, *beside]))


def with_interval(estimate: "Estimate", form: str = ".3f") -> str:
    return (
        f"{estimate.value:{form}}  (95% interval {estimate.low:{form}} to {estimate.high:{form}})"
    )


def flattened(**estimates: "Estimate") -> dict[str, Any]:
    return {
        key: value
        for name, estimate in estimates.items()
        for key, value in (
            (name, estimate.value),
            (f"{name}_interval", [estimate.low, estimate.high]),
        )
    }
