"""Put every participant on one scale (Eq. 1)."""

from dataclasses import dataclass, replace

import numpy as np

from intricacy.scoring.groups import Codes, Floats, Groups, sort_keys
from intricacy.scoring.ratings import Ratings

FEWEST_IMAGES = 3
TOO_FEW = "rated fewer than three images"
CONSTANT = "gave every image the same rating"


@dataclass(frozen=True, eq=False)
class Standardised:
    ratings: Ratings  # first showings, by participants who can be scored
    z: Floats
    participants: int
    left_out: dict[str, str]  # participant: reason
    weight: Floats | None = None  # of each participant, if they do not count alike
    is_adjusted: bool = False  # for which images each participant saw
    # Once they are canonical: the codes that the participants and the images had before.
    former_codes: tuple[Codes, Codes] | None = None
    sets: int | None = None  # of images that no participant links, if an estimator found them

    @property
    def is_complete(self) -> bool:
        """Whether every participant rated every image."""
        images = np.count_nonzero(np.bincount(self.ratings.image))
        return bool(len(self.ratings) == self.participants * images)

    def canonical(self) -> "Standardised":
        """The same ratings, numbered and sorted by their content alone, with no unused names.

        Whatever is computed from these, random splits included, is the same for any order of the
        rows and any names of the participants. Rows run by image, then by participant.
        """
        if self.former_codes:
            return self
        ratings = self.ratings
        images = ratings.images_by_name
        image = _ranks(images, len(ratings.images))[ratings.image]
        people = Groups(ratings.participant, len(ratings.participants))
        # People tie on these two sums only if they gave the same ratings, and so can swap places.
        marks = np.sin(np.arange(len(images)))
        fingerprints = people.sum(self.z * marks[image]), people.sum(ratings.value)
        order = np.lexsort(fingerprints)
        order = order[people.count[order] > 0]
        participant = _ranks(order, people.size)[ratings.participant]
        _, rows = sort_keys(image * people.size + participant)
        renumbered = Ratings(
            [ratings.participants[code] for code in order.tolist()],
            [ratings.images[code] for code in images.tolist()],
            participant[rows],
            image[rows],
            ratings.value[rows],
        )
        return replace(self, ratings=renumbered, z=self.z[rows], former_codes=(order, images))


def standardise(ratings: Ratings) -> Standardised:
    """z-score each participant's first showings by their own mean and sample SD."""
    ratings = ratings.first_showings()
    people = Groups(ratings.participant, len(ratings.participants))
    too_few = people.count < FEWEST_IMAGES
    unusable = (too_few | ~people.varies(ratings.value)) & (people.count > 0)
    left_out = {
        ratings.participants[code]: TOO_FEW if too_few[code] else CONSTANT
        for code in np.flatnonzero(unusable).tolist()
    }
    if left_out:
        ratings = ratings.select(~unusable[ratings.participant])
        people = Groups(ratings.participant, people.size)
    centred = people.centre(ratings.value)
    z = centred / people.sd(centred)[ratings.participant]
    used = int(np.count_nonzero(people.count))
    return Standardised(ratings, z, used, dict(sorted(left_out.items())))


def _ranks(order: Codes, size: int) -> Codes:
    ranks = np.zeros(size, dtype=np.intp)
    ranks[order] = np.arange(len(order))
    return ranks
