"""Small studies drawn from all of SAVOIAS, which leaves enough other images to know the truth."""

from dataclasses import replace

import numpy as np

from intricacy.models import Inputs
from training.datasets import Scored, savoias

# The number of versions of each photograph in a study.
DESIGNS = {
    "20 images": [1] * 20,
    "49 images": [1] * 49,
    "16 groups of 3": [3] * 16,
    "20 groups of 1 to 8": [1] * 8 + [2] * 5 + [3] * 3 + [4, 4, 6, 8],
}
MAX_SIDE = 384  # which nearly all the images reach, so that the categories are of one size
VERSION_SD = 0.3  # how far a simulated version strays from its photograph, in SDs of all images


def pooled(embeddings: bool = False) -> Scored:
    categories = savoias(MAX_SIDE).values()
    inputs = Inputs.join([category.inputs for category in categories])
    kept = Inputs(inputs.names, inputs.measures, inputs.embeddings if embeddings else None)
    return Scored(kept, np.concatenate([category.scores for category in categories]))


def shuffled(pool: Scored, rng: np.random.Generator) -> Scored:
    return Scored(pool.inputs, rng.permutation(pool.scores))


def draw(pool: Scored, design: list[int], rng: np.random.Generator) -> tuple[Scored, Scored]:
    """A study, and the photographs that it does not use."""
    rows = rng.permutation(len(pool.scores))
    groups = rows[: len(design)].repeat(design)
    study = pool.take(groups)
    inputs = replace(study.inputs, groups=list(map(str, groups)))
    return Scored(inputs, study.scores), pool.take(rows[len(design) :])


def versions(images: Scored, pool: Scored, rng: np.random.Generator) -> Scored:
    """A simulated version of each image, with measures and a score near its own."""
    count = len(images.scores)
    measures = {
        name: values + rng.normal(0, VERSION_SD * pool.inputs.measures[name].std(), count)
        for name, values in images.inputs.measures.items()
    }
    if (embeddings := images.inputs.embeddings) is not None:
        noise = rng.standard_normal(embeddings.shape, np.float32)
        embeddings = embeddings + VERSION_SD * pool.inputs.embedded()[::8].std(axis=0) * noise
    scores = images.scores + rng.normal(0, VERSION_SD * pool.scores.std(), count)
    return Scored(replace(images.inputs, measures=measures, embeddings=embeddings), scores)


def study_and_rest(
    pool: Scored, design: list[int], rng: np.random.Generator
) -> tuple[Scored, Scored]:
    study, rest = draw(pool, design, rng)
    if max(design) == 1:
        return study, rest
    return versions(study, pool, rng), versions(rest, pool, rng)
