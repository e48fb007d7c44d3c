"""What a report takes from a fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intricacy.measures import MEASURES, PAPER_MEASURES
from intricacy.models import (
    BASELINES,
    FEATURES,
    KINDS,
    Comparison,
    Contender,
    Estimate,
    Fit,
    Inputs,
    Weight,
    size_notes,
)
from intricacy.models.pictures import Pictures, group_leaders
from intricacy.models.weights import RESAMPLES


@dataclass(frozen=True)
class Modelled:
    """A fit, and its comparison with other models and single measures."""

    fit: Fit
    inputs: Inputs
    comparison: Comparison

    resamples = RESAMPLES

    @cached_property
    def _grouping(self) -> Pictures:
        return Pictures.of(self.inputs)

    @property
    def pictures(self) -> int:
        """How many the images count as, with groups and copies taken as one."""
        return int(self._grouping.numbers.max()) + 1

    @property
    def declared_groups(self) -> bool:
        return len(set(group_leaders(self.inputs))) < len(self.inputs)

    @property
    def split_copies(self) -> bool:
        return self._grouping.split_copies

    @property
    def size_notes(self) -> tuple[str, ...]:
        return size_notes(self.inputs.names, self.inputs.sizes)

    @property
    def own(self) -> Contender:
        return self.comparison.contenders[0]

    @property
    def rivals(self) -> list[Contender]:
        """The other kinds of model, and the two clutter measures."""
        return [
            rival for rival in self.comparison.contenders[1:] if rival.name in KINDS + BASELINES
        ]

    @property
    def baselines(self) -> list[Contender]:
        return [rival for rival in self.rivals if rival.name in BASELINES]

    @property
    def kinds(self) -> list[str]:
        return [name for name in self.contenders if name in KINDS]

    @property
    def beaten(self) -> list[str]:
        return self._rivals_where(lambda gap: gap.low > 0)

    @property
    def beaten_by(self) -> list[str]:
        return self._rivals_where(lambda gap: gap.high < 0)

    @property
    def level_with(self) -> list[str]:
        return self._rivals_where(lambda gap: gap.low <= 0 <= gap.high)

    @property
    def extra_features(self) -> int:
        return len(self.inputs.available(FEATURES))

    @property
    def singles(self) -> list[Contender]:
        return [rival for rival in self.comparison.contenders if rival.name in PAPER_MEASURES]

    @property
    def missing_measures(self) -> list[str]:
        return [name for name in MEASURES if name not in self.inputs.measures]

    @property
    def constant_measures(self) -> list[str]:
        names = self.inputs.available(MEASURES)
        return [name for name in names if np.ptp(self.inputs.measures[name]) == 0]

    @property
    def weights(self) -> dict[str, Weight]:
        return {weight.measure: weight for weight in self.fit.weights}

    @property
    def suppressors(self) -> list[str]:
        """The measures whose weight is stable, and opposite to their direction alone."""
        curves = {single.name: single.logistic for single in self.singles}
        return [
            name
            for name, weight in self.weights.items()
            if weight.stable
            and (curve := curves.get(name))
            and weight.value * (curve.right - curve.left) < 0
        ]

    @property
    def contenders(self) -> dict[str, Contender]:
        return {contender.name: contender for contender in self.comparison.contenders}

    @property
    def holm(self) -> dict[str, float]:
        """The single measures' p-values, corrected for their number (Holm, 1979)."""
        tested = [single for single in self.singles if single.name not in self.constant_measures]
        ordered = sorted((single.p or 1, single.name) for single in tested)
        scaled = [p * (len(ordered) - place) for place, (p, _) in enumerate(ordered)]
        corrected = np.maximum.accumulate(scaled).clip(max=1).tolist()
        return dict(zip((name for _, name in ordered), corrected, strict=True))

    def _rivals_where(self, holds: Callable[[Estimate], bool]) -> list[str]:
        return [rival.name for rival in self.rivals if rival.difference and holds(rival.difference)]
