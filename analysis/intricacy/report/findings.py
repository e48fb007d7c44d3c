"""All that a report says, before it is put into words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from intricacy.criteria import Tally
from intricacy.images import Pixels
from intricacy.report.modelled import Modelled
from intricacy.report.people import Demographics, Flow, Procedure
from intricacy.report.rated import Rated

# As many as fit on a journal's page and can still be made out.
MAX_SHOWN_IMAGES = 150


@dataclass(frozen=True)
class Findings:
    """A study's results. What is None was not given, and the report says what that rules out."""

    title: str
    scores: Mapping[str, float]
    is_simulated: bool = False
    rated: Rated | None = None
    modelled: Modelled | None = None
    why_no_model: str = ""
    picture_of: Callable[[str], Pixels] | None = None  # for the names in `pictured`
    pictured: frozenset[str] = frozenset()
    flow: Flow | None = None
    demographics: Demographics | None = None
    procedure: Procedure | None = None
    tally: Tally | None = None
    # How many had ratings that never reached the scoring and are in no count of `flow`, by why.
    set_aside: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()  # whatever was passed over on the way here

    @cached_property
    def ranked(self) -> list[str]:
        """The images, from the lowest score to the highest."""
        return sorted(self.scores, key=lambda name: (self.scores[name], name))

    @cached_property
    def shown(self) -> list[str]:
        """The images to depict or list: all, or as many as fit, at even steps of rank."""
        names = [name for name in self.ranked if name in self.pictured] or self.ranked
        steps = np.linspace(0, len(names) - 1, min(len(names), MAX_SHOWN_IMAGES))
        return [names[step] for step in steps.round().astype(int)]

    @property
    def ceiling(self) -> float | None:
        reliability = self.rated.reliability if self.rated else None
        return reliability.ceiling if reliability else None

    @cached_property
    def scale(self) -> float:
        """The size of the scores, which decides their decimals."""
        low, high = min(self.scores.values()), max(self.scores.values())
        return min(max(-low, high), high - low) * 0.999

    @property
    def shows_mean_ratings(self) -> bool:
        """Whether the scores are on another scale than the ratings."""
        return self.rated is not None and self.rated.estimator != "p913"

    @property
    def losses(self) -> dict[str, int]:
        """How many participants were left out, by what they did."""
        losses = Counter(self.flow.losses if self.flow else {})
        losses.update(self.set_aside)
        losses.update(self.rated.left_out if self.rated else {})
        return dict(losses)
