"""Say when a set's images differ too much in size for their measures to be compared."""

from collections.abc import Sequence

MAX_SIZE_RATIO = 1.5  # of the longer sides


def size_notes(names: Sequence[str], sizes: Sequence[tuple[int, int]] | None) -> tuple[str, ...]:
    """One note, or none. `sizes` holds the width and height at which each image was measured."""
    sides = [(max(size), names[row]) for row, size in enumerate(sizes or ()) if max(size)]
    if not sides:
        return ()
    (least, smallest), (most, largest) = min(sides), max(sides)
    if most <= MAX_SIZE_RATIO * least:
        return ()
    return (
        "The images' sizes differ too much for their measures to be compared: the longer side "
        f"runs from {least:,} pixels ({smallest}) to {most:,} ({largest}). Most measures depend on "
        "size, so the figures may reflect size as well as content. Use images of one size, or a "
        f"size limit of {least:,}.",
    )
