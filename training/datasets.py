"""The research data, described once and then kept on disk."""

import hashlib
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from benchmarks.harness import CHECKOUT, DATA
from intricacy.measures import MEASURES
from intricacy.models import (
    EMBEDDING_VERSION,
    FEATURES,
    FEATURES_VERSION,
    Inputs,
    Needs,
    read_study,
)
from intricacy.models.fingerprints import seen_before
from intricacy.models.records import Floats

CATEGORIES = ("scenes", "objects", "interiors", "art", "suprematism", "ads")
PATTERNS = ("set1", "set2", "set3")
CACHE = CHECKOUT / ".descriptions_cache"


@dataclass(frozen=True)
class Scored:
    inputs: Inputs
    scores: Floats

    def take(self, rows: Iterable[int]) -> "Scored":
        chosen = np.fromiter(rows, np.intp)
        return Scored(self.inputs.take(chosen), self.scores[chosen])


def savoias(max_side: int | None = None) -> dict[str, Scored]:
    """Saraee, Jalal and Betke (2020). Each category is scored from 0 to 100 by itself."""
    return {name: _load(f"savoias/{name}", "scores.csv", max_side) for name in CATEGORIES}


def patterns() -> dict[str, Scored]:
    """Nath et al. (2023): black and white grids, unlike anything in SAVOIAS."""
    return {name: _load(f"patterns/{name}", "expected-scores.csv") for name in PATTERNS}


def apart_from(held: Scored, categories: Iterable[Scored]) -> list[Scored]:
    """The other categories, less any image of this one: art and suprematism share five."""
    known = held.inputs.fingerprints or ()
    return [
        other.take(np.flatnonzero(~seen_before(other.inputs.fingerprints or (), known)))
        for other in categories
        if other is not held
    ]


def _load(folder: str, table: str, max_side: int | None = None) -> Scored:
    """The three parts are kept apart, so that a change to one does not repeat the others."""
    needs = partial(Needs, max_side=max_side)
    measured = _describe(folder, table, needs(tuple(MEASURES)), MEASURES)
    features = _describe(folder, table, needs(FEATURES), FEATURES_VERSION).inputs.measures
    embedded = _describe(folder, table, needs((), embedding=True), EMBEDDING_VERSION).inputs
    measures = {**measured.inputs.measures, **features}
    inputs = replace(measured.inputs, measures=measures, embeddings=embedded.embeddings)
    return Scored(inputs, measured.scores)


def _describe(folder: str, table: str, needs: Needs, versions: object) -> Scored:
    scores, needs = DATA / folder / table, replace(needs, max_side=needs.image_limit)
    key = hashlib.sha256(repr((folder, needs, versions)).encode() + scores.read_bytes())
    file = CACHE / f"{key.hexdigest()[:16]}.pickle"
    if not file.exists():
        warn = partial(print, file=sys.stderr)
        described = read_study(scores, DATA / folder / "images", None, needs, warn)
        CACHE.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(described))
    return Scored(*pickle.loads(file.read_bytes()))
