"""Sums, means and SDs per group, which are the same to the last bit in any order of the values.

A swarm search turns a change in the last bit of a score into other weights, so this is what lets a
fit be reproduced from an exported table. The idea is from Demmel and Nguyen (2013), "Fast
Reproducible Floating-Point Summation": numbers rounded to a coarse enough grid add up exactly.
"""

import math

import numpy as np
from numpy.typing import NDArray

from intricacy.errors import InputError

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

BLOCK = 32_768  # values at a time, which stay in the processor's cache


class Groups:
    """`codes` puts each value in a group from 0 to `size` - 1. An empty group's mean is NaN."""

    def __init__(self, codes: Codes, size: int) -> None:
        self.codes = codes
        self.size = size
        self.count = np.bincount(codes, minlength=size)

    def sum(self, values: Floats) -> Floats:
        largest = max(values.max(initial=0), -values.min(initial=0))
        headroom = int(self.count.max(initial=0)).bit_length() + 1
        # Adding and removing a large number rounds to its grid: once for the leading bits of the
        # values, and once for what that left.
        coarse = math.ldexp(1.5, math.frexp(largest)[1] + headroom)
        fine = math.ldexp(coarse, headroom - 52)
        # As the two parts of complex numbers, both are added up in one pass.
        totals, buffer = np.zeros(self.size, np.complex128), np.empty(BLOCK, np.complex128)
        for start in range(0, len(values), BLOCK):
            block = values[start : start + BLOCK]
            leading, parts = block + coarse - coarse, buffer[: len(block)]
            parts.real, parts.imag = leading, block - leading + fine - fine
            np.add.at(totals, self.codes[start : start + BLOCK], parts)
        return np.asarray(totals.real + totals.imag)

    def mean(self, values: Floats) -> Floats:
        return ratio(self.sum(values), self.count)

    def median(self, values: Floats) -> Floats:
        by_value = np.argsort(values)
        order = by_value[sort_keys(self.codes[by_value])[1]]
        filled = self.count > 0
        count = self.count[filled]
        start = np.cumsum(count) - count
        middles = order[np.stack([start + (count - 1) // 2, start + count // 2])]
        medians = np.full(self.size, np.nan)
        medians[filled] = values[middles].mean(axis=0)
        return medians

    def centre(self, values: Floats) -> Floats:
        """Each value less the mean of its group."""
        means = self.mean(values)[self.codes]
        return np.subtract(values, means, out=means)

    def sd(self, centred: Floats) -> Floats:
        """The sample SD, of values that are already centred."""
        return np.sqrt(ratio(self.sum(centred * centred), self.count - 1))

    def varies(self, values: Floats) -> Mask:
        """Whether a group's values differ. Rounding can make a constant's SD positive."""
        any_one = np.zeros(self.size)
        any_one[self.codes] = values
        return np.bincount(self.codes[values == any_one[self.codes]], None, self.size) < self.count


def sort_keys(keys: Codes) -> tuple[Codes, Codes]:
    """The keys in stable order, and where each came from.

    Sorting each key and its position as one integer is several times faster than an argsort.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        raise InputError("There are too many participants, images and ratings to score at once.")
    packed, order = np.left_shift(keys, bits, dtype=np.intp), np.arange(len(keys))
    packed |= order
    packed.sort()
    np.bitwise_and(packed, (1 << bits) - 1, out=order)
    packed >>= bits
    return packed, order


def ratio(top: Floats | Codes, bottom: Floats | Codes) -> Floats:
    """The quotient, or NaN where the divisor is not positive."""
    quotient = np.full(np.shape(top), np.nan)
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient
