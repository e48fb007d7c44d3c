"""Testing one study's model on the scores of another (the paper's Table 2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from intricacy import models
from intricacy.errors import InputError
from intricacy.report.labels import label
from intricacy_web.reports.two_studies import Files, Row, axis_label, ceiling_of
from intricacy_web.results import read
from intricacy_web.results.models import Fit
from intricacy_web.studies.models import Study

Weight = dict[str, Any]  # as a fit stores it

COLUMNS = ("predictor", "images", "statistic", "value", "low", "high")
CORRELATIONS = ("pearson", "spearman")


@dataclass(frozen=True)
class Transfer:
    evaluation: "models.Evaluation"
    baselines: dict[str, float]  # each clutter measure's r after its logistic, on the same images
    own_fit: Fit | None  # the other study's
    ceiling: float | None
    files: Files


def paired_weights(ours: Fit, theirs: Fit | None) -> list[tuple[str, Weight, Weight]]:
    """The paper's Tables 1 and 6. Weights of different kinds of model cannot be compared."""
    if not theirs or theirs.kind != ours.kind:
        return []
    others = {weight["measure"]: weight for weight in theirs.weights}
    return [
        (label(weight["measure"]), weight, others[weight["measure"]])
        for weight in ours.weights
        if weight["measure"] in others
    ]


def transfer_to(study: Study, model: "models.Model", other: Study) -> Transfer:
    import numpy as np

    from intricacy.models.statistics import pearson
    from intricacy.report import figures
    from intricacy.report.formats import bounded

    inputs, scores = read.model_inputs(other)
    if model.embedding is not None and len(inputs) and inputs.embeddings is None:
        raise InputError("A deep model can be tested only on a study that uses the deep model too.")
    evaluation = models.evaluate(model, inputs, scores)
    tested = set(evaluation.names)
    inputs = inputs.take(np.flatnonzero([name in tested for name in inputs.names]))

    # The figure travels without the page, so it must say that these are not the unchanged r.
    title = f"Refitted r = {bounded(evaluation.pearson_refit)}"
    whose = axis_label("The model of", study)
    panels = [figures.Panel(evaluation.combination, whose, evaluation.logistic, title)]
    baselines = {}
    for name in models.BASELINES:
        values = inputs.measures[name]
        logistic = models.fit_logistic(values, evaluation.scores)
        r = baselines[label(name)] = pearson(logistic(values), evaluation.scores)
        panels.append(figures.Panel(values, label(name), logistic, f"Fitted r = {bounded(r)}"))
    figure = figures.scatter_grid(panels, evaluation.scores, axis_label("Score in", other))
    scoring = read.scoring(other)
    rows = _rows(evaluation, baselines, scoring.fit)
    files = Files.of(study, "tested-on", other, figure, COLUMNS, rows)
    return Transfer(evaluation, baselines, scoring.fit, ceiling_of(scoring), files)


def _rows(
    evaluation: "models.Evaluation", baselines: dict[str, float], own_fit: Fit | None
) -> Iterator[Row]:
    """The page's table, under `COLUMNS`."""

    def with_intervals(predictor: str, images: int, found: dict[str, Any]) -> Iterator[Row]:
        for statistic in CORRELATIONS:
            estimate = found[statistic]
            yield predictor, images, statistic, estimate["value"], estimate["low"], estimate["high"]

    tested = len(evaluation.names)
    unchanged = evaluation.model_dump(include=set(CORRELATIONS))
    yield from with_intervals("The model, unchanged", tested, unchanged)
    for name, r in {"The model": evaluation.pearson_refit, **baselines}.items():
        yield f"{name}, with a fitted logistic", tested, "pearson", r, None, None
    if own_fit:
        own = "The other study's own model, cross-validated"
        yield from with_intervals(own, own_fit.images, own_fit.summary["cv"])
