"""Say when a set's images differ too much in size for their measures to be compared."""

from collections.abc import Sequence

MAX_SIZE_RATIO = 1.5  # of the longer sides
SIZES_DIFFER = "The images' sizes differ too much for their measures to be compared"


def size_notes(names: Sequence[str], sizes: Sequence[tuple[int, int]] | None) -> tuple[str, ...]:
    """One note, or none. `sizes` holds the width and height at which each image was measured."""
    sides = [(max(size), names[row]) for row, size in enumerate(sizes or ()) if max(size)]
    if not sides:
        return ()
    (least, smallest), (most, largest) = min(sides), max(sides)
    if most <= MAX_SIZE_RATIO * least:
        return ()
    return (
        f"{SIZES_DIFFER}: the longer side runs from {least:,} pixels ({smallest}) to {most:,} "
        f"({largest}). Most measures depend on size, so the figures may reflect size as well as "
        f"content. Use images of one size, or a size limit of {least:,}.",
    )
