"""Whether the scores' intervals and their reliability are right, by drawing many studies.

The raters are drawn with replacement: the real ones of the three sets of patterns, and simulated
ones. The truth is the score of about 4,000 of them under the same design and estimator.
"""

import numpy as np

from benchmarks.harness import DATA, print_table
from intricacy.scoring import ESTIMATORS, reliability
from tests.library.scoring import populations
from tests.library.scoring.populations import Population, check
from tests.library.scoring.simulation import simulated, true_reliability

STUDIES = 60  # from each of three populations
SIZES = 10, 20, 100
DESIGNS = {
    "all 54 images": populations.complete,
    "20 at random": populations.subsets(20),
    "uneven": populations.uneven,
    "two unequal lists": populations.two_lists,
}
SPARSE = [(3, 100, 100), (12, 30, 30), (30, 200, 20), (8, 300, 30), (200, 100, 5), (60, 60, 3)]


def by_design(random: np.random.Generator, title: str, raters: list[Population]) -> None:
    rows = []
    for estimator in ESTIMATORS:
        for name, design in DESIGNS.items():
            if (estimator, design) == ("zscore", populations.complete):
                continue  # the same as adjusted
            found = [check(random, raters, size, design, estimator, STUDIES) for size in SIZES]
            cells = (
                (f"{100 * f.scores_covered:.1f}" for f in found),
                (f"{f.mean_estimate:.2f} ({f.true_reliability:.2f})" for f in found),
                (f"{100 * f.reliability_covered:.0f}" for f in found),
            )
            rows.append([f"`{estimator}`", name, *map(", ".join, cells)])
    print_table(
        f"{title}: {len(raters) * STUDIES} studies each of {SIZES} participants",
        ["Estimator", "Design", "Scores covered, %", "Reliability (true)", "Covered, %"],
        rows,
    )


def sparse(random: np.random.Generator) -> None:
    rows = []
    for design in SPARSE:
        studies = [simulated(random, *design) for _ in range(3 * STUDIES)]
        truth = np.mean([true_reliability(*study) for study in studies])
        found = [f for ratings, _ in studies if (f := reliability(ratings))]
        covered = np.mean([f.split_half_low < truth < f.split_half_high for f in found])
        plain = np.mean([true_reliability(*study, "zscore") for study in studies])
        figures = plain, truth, np.mean([f.split_half for f in found])
        rows.append([*design, *(f"{figure:.2f}" for figure in figures), f"{covered:.0%}"])
    print_table(
        f"Random subsets, with new images in each of {3 * STUDIES} simulated studies",
        [
            *("Participants", "Images", "Rated by each", "True reliability of `zscore`"),
            *("Of `adjusted`", "Its mean estimate", "Its interval covers"),
        ],
        rows,
    )


def main() -> None:
    random = np.random.default_rng(5)
    real = [Population.read(path) for path in sorted(DATA.glob("patterns/*/ratings.csv"))]
    by_design(random, "Real raters", real)
    by_design(random, "Simulated raters", [Population.simulated(random) for _ in real])
    sparse(random)


if __name__ == "__main__":
    main()
