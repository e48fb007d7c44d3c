"""How many altered copies of SAVOIAS's images are recognised, and how many others mistaken."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.harness import DATA, print_table
from intricacy.images import load_image
from intricacy.models import perceptual_fingerprint
from intricacy.models.fingerprints import copies_among, seen_before
from intricacy.models.threads import in_threads

Change = Callable[[Image.Image, np.random.Generator], Image.Image]


def crop(share: float, image: Image.Image, rng: np.random.Generator) -> Image.Image:
    left, top = rng.random(2) * (1 - share)
    return image.crop(tuple(np.array([left, top, left + share, top + share]) * (image.size * 2)))


CHANGES: dict[str, Change] = {
    "None": lambda image, _: image,
    "Mirrored": lambda image, _: ImageOps.mirror(image),
    "Turned": lambda image, _: image.rotate(90, expand=True),
    "Central square": lambda image, _: ImageOps.fit(image, (min(image.size),) * 2),
    **{f"Any {share:.0%} of each side": partial(crop, share) for share in (0.9, 0.8, 0.7, 0.6)},
    "Mirrored, any 80%": lambda image, rng: ImageOps.mirror(crop(0.8, image, rng)),
}


def fingerprints(numbered: tuple[int, Path]) -> list[str]:
    """Of the image, then of each change to it, halved in size and saved as a JPEG."""
    rng, pixels = np.random.default_rng(numbered[0]), load_image(numbered[1])
    found = [perceptual_fingerprint(pixels)]
    for change in CHANGES.values():
        change(Image.fromarray(pixels), rng).reduce(2).save(
            file := io.BytesIO(), "JPEG", quality=70
        )
        found.append(perceptual_fingerprint(load_image(file)))
    return found


def main() -> None:
    files = sorted(DATA.glob("savoias/*/images/*"))
    known, *changed = zip(*in_threads(fingerprints, enumerate(files)), strict=True)
    twins = np.unique(copies_among(known))
    halves = np.array_split(
        np.random.default_rng(0).permutation(np.delete(range(len(files)), twins)), 2
    )
    rows = []
    for name, copies in zip(CHANGES, changed, strict=True):
        mistaken = sum(
            seen_before([copies[row] for row in new], [known[row] for row in old]).sum()
            for new, old in (halves, halves[::-1])
        )
        rows.append((name, f"{seen_before(copies, known).mean():.1%}", mistaken))
    print_table(
        f"Copies of {len(files)} images, at half the size and JPEG quality 70",
        ("Change", "Recognised", "Taken for an image of the other half"),
        rows,
    )

    grids = sorted(DATA.glob("patterns/*/images/*"))
    files += grids
    everything = (*known, *(perceptual_fingerprint(load_image(file)) for file in grids))
    pairs = np.unique(np.sort(copies_among(everything), axis=0), axis=1).T
    print_table(
        f"All pairs that are taken for copies, among these and {len(grids)} patterns",
        ("Image", "Image"),
        ([files[row].relative_to(DATA).as_posix() for row in pair] for pair in pairs),
    )


if __name__ == "__main__":
    main()
