"""Who rated what, in the forms that sparse algebra needs. The ratings must be canonical."""

from typing import TYPE_CHECKING

import numpy as np

from intricacy.scoring.groups import Codes, Floats
from intricacy.scoring.ratings import Ratings

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def matrix(ratings: Ratings, values: Floats) -> "csr_array[np.float64]":
    """Images by participants, with a value for each rating."""
    from scipy.sparse import csr_array  # slow to import, and a complete design needs none of it

    starts = np.searchsorted(ratings.image, np.arange(len(ratings.images) + 1))
    shape = len(ratings.images), len(ratings.participants)
    return csr_array((values, ratings.participant, starts), shape)


def linked_sets(ratings: Ratings) -> tuple[Codes, Codes]:
    """The set of each image and of each participant. No participant links two sets."""
    images, people = len(ratings.images), len(ratings.participants)
    if np.bincount(ratings.participant).max() == images:  # as is usual; it saves a slow import
        return np.zeros(images, np.intp), np.zeros(people, np.intp)
    from scipy.sparse import csgraph, csr_array

    # A graph of the images and then the participants, with a link for each rating.
    starts = np.searchsorted(ratings.image, np.arange(images + people + 1))
    links = np.ones(len(ratings)), ratings.participant + images, starts
    _, sets = csgraph.connected_components(csr_array(links, (images + people,) * 2), directed=False)
    return sets[:images].astype(np.intp), sets[images:].astype(np.intp)
