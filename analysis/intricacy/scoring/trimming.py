"""Each image's mean without its outliers (Eq. 2), and how each z-score acts on that."""

import numpy as np

from intricacy.scoring.groups import Floats, Groups, ratio

ROUNDING = 1e-12  # z-scores closer than this are equal, and neither is an outlier
NEAR = 2.5  # standard errors of the limit, within which a z-score could fall on either side


class Trimmed:
    def __init__(self, shown: Groups, z: Floats, width: float) -> None:
        self.shown, self.width = shown, width
        self.mean = shown.mean(z)
        self.centred = z - self.mean[shown.codes]
        self.distance, self.sd = np.abs(self.centred), shown.sd(self.centred)
        limit = np.multiply(width, self.sd, out=np.zeros(shown.size), where=self.sd > 0) + ROUNDING
        self.is_out = self.distance > limit[shown.codes]
        self.dropped = Groups(shown.codes[self.is_out], shown.size)
        self.n = shown.count - self.dropped.count
        self.score = ratio(shown.sum(np.where(self.is_out, 0, z)), self.n)

    def influence(self) -> tuple[Floats, Floats]:
        """Each z-score's influence on its image's score, and what each score owes to close calls.

        A z-score acts directly, if it is kept. It also moves the mean and the SD, and so the
        limits, which then take in or drop the z-scores that lie near them. The close calls are the
        difference from a score in which those near a limit count in part.
        """
        shown, centred, distance, width = self.shown, self.centred, self.distance, self.width
        image, count, n = shown.codes, np.maximum(shown.count, 1), np.maximum(self.n, 1)
        # None of n values can lie more than (n - 1) / sqrt(n) SDs from their mean.
        can_drop = ((count - 1) / np.sqrt(count) > width) & (self.sd > ROUNDING)
        if not can_drop.any():
            return centred, np.zeros(shown.size)
        sd, shift = np.where(can_drop, self.sd, 1), self.score - self.mean
        limit, reach = width * sd, NEAR * sd * np.sqrt((1 + width**2 / 2) / count)

        rows = np.flatnonzero(distance > np.where(can_drop, limit - reach, np.inf)[image])
        outer, far, is_out = Groups(image[rows], shown.size), centred[rows], self.is_out[rows]
        of = outer.codes
        past = (distance[rows] - limit[of]) / reach[of]  # from -1 to 1 near a limit
        out = np.minimum((1 + past) / 2, 1)
        close_calls = shift + outer.sum(far * out) / (count - outer.sum(out))

        # How fast the score changes as a limit moves out, and so with the mean and the variance.
        direct = far - shift[of]
        slope = (past < 1) * direct / (2 * reach * n)[of]
        with_mean, with_variance = slope * np.sign(far), slope * (width / (2 * sd))[of]
        by_mean, by_variance = outer.sum(with_mean), outer.sum(with_variance)
        variance, share = sd**2 * (count - 1) / count, count / n
        # A z-score moves the limits past the others, and not past itself.
        own = far * with_mean + (far**2 - variance[of]) * with_variance

        influence = by_variance[image]
        influence *= centred
        influence += (share + by_mean)[image]
        influence *= centred
        influence += (outer.sum(own) / count - share * shift - by_variance * variance)[image]
        influence[rows] -= own + is_out * direct * share[of]
        return influence, close_calls
