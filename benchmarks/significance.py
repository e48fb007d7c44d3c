"""How often p is .05 or less when the scores have nothing to do with the images.

Each study takes images from SAVOIAS and the scores of other images. The versions of a photograph
share most of their score. An argument sets the number of studies.
"""

import sys

import numpy as np

from benchmarks.harness import print_table
from benchmarks.small_studies import DESIGNS, pooled, shuffled, study_and_rest
from intricacy.models.comparison import predictor
from intricacy.models.permutation import cross_validated, p_value, shuffles
from intricacy.models.statistics import correlation
from intricacy.models.validation import Split, out_of_fold
from training.datasets import Scored

NAMES = ("pso", "ridge", "regions", "energy", "feature_congestion")
PERMUTATIONS = 199


def p_values(study: Scored, seed: int) -> list[float]:
    """As `compare`, less the fits to all the images, which no p depends on."""
    split = Split.of(study.inputs, study.scores)
    inputs, scores = study.inputs.take(split.order), study.scores[split.order]
    learners, trials = zip(*(predictor(name, inputs, seed, None) for name in NAMES), strict=True)
    sets = shuffles(scores, split.pictures, PERMUTATIONS, seed)
    held_out = (out_of_fold(learner, inputs, scores, split.folds) for learner in learners)
    printed = (correlation(predicted, scores, split.folds).value for predicted in held_out)
    return list(map(p_value, printed, cross_validated(trials, inputs, sets, split.folds)))


def false_alarms(pool: Scored, design: list[int], count: int) -> list[str]:
    rng = np.random.default_rng(0)
    studies = (study_and_rest(shuffled(pool, rng), design, rng)[0] for _ in range(count))
    p = np.array(list(map(p_values, studies, range(count))))
    return [f"{share:.1%}" for share in (p <= 0.05).mean(axis=0)]


if __name__ == "__main__":
    count, pool = int(sys.argv[1]) if sys.argv[1:] else 1000, pooled()
    print_table(
        f"False alarms at p = .05, in {count} studies of each design",
        ("", *(f"`{name}`" for name in NAMES)),
        ((name, *false_alarms(pool, design, count)) for name, design in DESIGNS.items()),
    )
