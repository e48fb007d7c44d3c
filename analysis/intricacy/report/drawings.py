"""Which figures a report has, and what goes into each."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from intricacy.models import Contender
from intricacy.report import figures
from intricacy.report.findings import Findings
from intricacy.report.formats import bounded, number, significant
from intricacy.report.labels import label, label_with_symbol
from intricacy.report.modelled import Modelled


def draw(findings: Findings) -> Iterator[tuple[str, Figure]]:
    """Each figure that the findings allow, by name, in the order of the page."""
    if findings.pictured and (picture_of := findings.picture_of):
        names = findings.shown
        yield (
            "stimuli",
            figures.gallery(_captions(findings), lambda index: picture_of(names[index])),
        )
    if modelled := findings.modelled:
        score_label = "Score (mean z)" if findings.shows_mean_ratings else "Score"
        if modelled.fit.weights:
            yield "weights", _weights(modelled)
        yield "fit", _fit(modelled, score_label)
        if modelled.rivals:
            yield "models", _models(modelled, findings.ceiling)
        if panels := [_measure_panel(modelled, single) for single in modelled.singles]:
            yield "measures", figures.scatter_grid(panels, modelled.fit.scores, score_label, 4)


def _captions(findings: Findings) -> list[str]:
    scores = [significant(findings.scores[name], findings.scale) for name in findings.shown]
    if not (findings.rated and findings.shows_mean_ratings):
        return scores
    means = [findings.rated.rows[name]["mean"] for name in findings.shown]
    digits = 0 if max(means) - min(means) >= 10 else 1
    return [f"{score} ({number(mean, digits)})" for score, mean in zip(scores, means, strict=True)]


def _weights(modelled: Modelled) -> Figure:
    weights = modelled.fit.weights
    return figures.weights(
        [label_with_symbol(weight.measure) for weight in weights],
        [weight.value for weight in weights],
        [(weight.low, weight.high) for weight in weights],
        [weight.run_sd or 0 for weight in weights] if modelled.fit.runs else None,
    )


def _fit(modelled: Modelled, score_label: str) -> Figure:
    fit = modelled.fit
    panels = [
        figures.Panel(
            fit.combination,
            "Linear combination of the measures" if fit.model.logistic else "Fitted score",
            fit.model.logistic or np.asarray,
            f"Training r = {bounded(fit.train_pearson)}",
        ),
        # The mean over the repeats would look better than any one model does.
        figures.Panel(
            fit.out_of_fold[0],
            "Score predicted out of fold",
            np.asarray,
            f"Cross-validated r = {bounded(fit.cv.pearson.value)}",
        ),
        *(_measure_panel(modelled, rival) for rival in modelled.baselines),
    ]
    return figures.scatter_grid(panels, fit.scores, score_label, 3 if len(panels) == 3 else 2)


def _models(modelled: Modelled, ceiling: float | None) -> Figure:
    rows = [modelled.own, *modelled.rivals]
    return figures.model_comparison(
        [label(row.name) for row in rows],
        [row.cv.pearson.value for row in rows],
        [(row.cv.pearson.low, row.cv.pearson.high) for row in rows],
        [row.train_pearson for row in rows],
        ceiling,
    )


def _measure_panel(modelled: Modelled, measure: Contender) -> figures.Panel:
    values = modelled.inputs.measures[measure.name]
    title = f"Training r = {bounded(measure.train_pearson)}" if np.ptp(values) else "Constant"
    return figures.Panel(values, label_with_symbol(measure.name), measure.logistic, title)
