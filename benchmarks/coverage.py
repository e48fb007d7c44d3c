"""How often each 95% interval that the models print holds the truth, in studies from SAVOIAS.

A model's true accuracy is that on all the other images. A weight's true value is its mean over
studies of the same design. The deep model goes without its start, which has seen these
images. An argument sets the number of studies.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import pearsonr, spearmanr

from benchmarks.harness import print_table
from benchmarks.small_studies import DESIGNS, pooled, shuffled, study_and_rest
from intricacy import models
from intricacy.models.records import Floats
from training.datasets import Scored

SINGLES = ("edge_density", "regions", *models.BASELINES)
TESTS_PER_STUDY = 4


def truths(predicted: Floats, scores: Floats) -> dict[str, float]:
    varies = np.ptp(predicted) > 0
    return {
        "pearson": float(pearsonr(predicted, scores).statistic) if varies else 0,
        "spearman": float(spearmanr(predicted, scores).statistic) if varies else 0,
        "rmse": float(np.sqrt(np.mean((predicted - scores) ** 2))),
    }


def holds(interval: models.Estimate, truth: float) -> bool:
    return interval.low <= truth <= interval.high


def cross_validation(
    fits: dict[str, models.Fit], study: Scored, rest: Scored
) -> Iterator[tuple[str, float]]:
    predicted = {kind: fitted.model.predict(rest.inputs) for kind, fitted in fits.items()}
    own = truths(predicted["pso"], rest.scores)["pearson"]
    for each in models.compare(fits["pso"], study.inputs, SINGLES, permutations=0).contenders:
        if each.logistic:
            predicted[each.name] = each.logistic(rest.inputs.measures[each.name])
        name = "A single measure" if each.logistic else f"`{each.name}`"
        true = truths(predicted[each.name], rest.scores)
        for figure, truth in true.items():
            yield f"{name}: `cv_{figure}`", holds(getattr(each.cv, figure), truth)
        if each.difference:
            yield f"{name}: Δr from `pso`", holds(each.difference, own - true["pearson"])
    for kind, fitted in fits.items():
        inside = np.abs(predicted[kind] - rest.scores) <= (fitted.model.margin or 0)
        yield f"`{kind}`: a new image's score", inside.mean()


def coverage(pool: Scored, design: list[int], studies: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    held: defaultdict[str, list[float]] = defaultdict(list)
    weights = defaultdict(list)
    measured = Scored(replace(pool.inputs, embeddings=None), pool.scores)
    for _ in range(studies):
        study, rest = study_and_rest(pool, design, rng)
        fits = {kind: models.fit(study.inputs, study.scores, kind) for kind in models.KINDS}
        for name, share in cross_validation({**fits}, study, rest):
            held[name].append(share)
        for kind in ("pso", "ridge"):
            weights[kind].append([(one.low, one.value, one.high) for one in fits[kind].weights])
        model = fits["pso"].model.model_copy(update={"training_measures": {}})
        for _ in range(TESTS_PER_STUDY):
            test, others = study_and_rest(measured, design, rng)
            found = models.evaluate(model, test.inputs, test.scores)
            true = truths(model.predict(others.inputs), others.scores)
            for figure in ("pearson", "spearman"):
                held[f"`evaluate`: `{figure}`"].append(holds(getattr(found, figure), true[figure]))
    for kind, rows in weights.items():
        low, value, high = np.moveaxis(rows, 2, 0)
        held[f"`{kind}`: a weight"] += ((low <= value.mean(0)) & (value.mean(0) <= high)).tolist()
    return {name: float(np.mean(shares)) for name, shares in held.items()}


if __name__ == "__main__":
    count, real = int(sys.argv[1]) if sys.argv[1:] else 200, pooled(embeddings=True)
    columns = {name: coverage(real, design, count) for name, design in DESIGNS.items()}
    noise = shuffled(real, np.random.default_rng(0))
    columns["49, shuffled scores"] = coverage(noise, DESIGNS["49 images"], count)
    print_table(
        f"95% intervals that hold the truth, in {count} studies of each design",
        ("", *columns),
        (
            (name, *(f"{column[name]:.0%}" for column in columns.values()))
            for name in sorted(columns["49 images"])
        ),
    )
