"""Time the measures beside visual-clutter and pymeanshift, and the command on a folder.

    python -m benchmarks.measures [--large]

`--large` adds a photograph of 4 megapixels, on which the peers take minutes. Building pymeanshift
needs a C++ compiler.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from benchmarks.harness import CHECKOUT, DATA, ONE_THREAD, best_seconds, peer_python, print_table
from intricacy import measure
from intricacy.images import Pixels, encode_png, load_image
from intricacy.measures import Picture

TARGETS = {"feature_congestion": 50, "subband_entropy": 20, "regions": 2.5}
TARGET_FOR_ALL = 12
SCENES = DATA / "savoias" / "scenes" / "images"


def mosaic(across: int, down: int) -> Pixels:
    """Photographs of 768 x 512 side by side: enlarging one would leave it without fine detail."""
    files = [file for file in sorted(SCENES.iterdir()) if size(file) == (768, 512)]
    photos = np.array([load_image(file) for file in files[: across * down]])
    rows = photos.reshape(down, across, 512, 768, 3).transpose(0, 2, 1, 3, 4)
    return rows.reshape(down * 512, across * 768, 3)


def size(file: Path) -> tuple[int, int]:
    with Image.open(file) as image:
        return image.size


def run_peers(pixels: Pixels, names: list[str], scratch: Path) -> dict[str, list[float]]:
    """The seconds and the value of each."""
    python = peer_python(
        "measures",
        [
            *("numpy<2", "setuptools", "wheel", "scipy", "opencv-python-headless"),
            *("scikit-image", "pillow", "pyrtools"),
        ],
        ["--no-deps", "visual-clutter==1.0.7"],
        ["--no-build-isolation", "--no-deps", "pymeanshift==0.2.2"],
    )
    file = scratch / "image.png"
    file.write_bytes(encode_png(pixels))
    command = [str(python), "-m", "benchmarks.measures_peers", str(file), *names]
    output = subprocess.check_output(command, cwd=CHECKOUT, env=os.environ | ONE_THREAD)
    results: dict[str, list[float]] = json.loads(output.splitlines()[-1])
    return results


def our_seconds(pixels: Pixels, only: list[str] | None = None) -> float:
    return best_seconds(lambda: Picture(pixels, 0).measure(only), clock=time.process_time)


def label(pixels: Pixels) -> str:
    return f"{pixels.shape[1]} x {pixels.shape[0]}"


def against_peers(photos: list[Pixels], scratch: Path) -> None:
    rows = []
    for pixels in photos:
        peers = {name: s for name, (s, _) in run_peers(pixels, list(TARGETS), scratch).items()}
        timings = [
            (name, our_seconds(pixels, [name]), peers[name], TARGETS[name]) for name in peers
        ]
        timings.append(("all 13", our_seconds(pixels), sum(peers.values()), TARGET_FOR_ALL))
        for name, ours, peer, target in timings:
            figures = f"{ours:.3f}", f"{peer:.2f}", f"{peer / ours:.1f}x", f"{target}x"
            rows.append([label(pixels), name, *figures])
    print_table(
        "One thread, against visual-clutter and pymeanshift's fastest, approximate mode",
        ["Pixels", "Measure", "Ours (CPU s)", "Peer (CPU s)", "Ratio", "Target"],
        rows,
    )


def against_edison(photos: list[Pixels], scratch: Path) -> None:
    rows = []
    for pixels in photos:
        seconds, theirs = run_peers(pixels, ["exact_regions"], scratch)["exact_regions"]
        ours = measure(pixels, ["regions"], max_side=0)["regions"]
        ratio = seconds / our_seconds(pixels, ["regions"])
        rows.append(
            [label(pixels), ours, int(theirs), f"{ours / theirs - 1:+.1%}", f"{ratio:.1f}x"]
        )
    header = ["Pixels", "Our regions", "EDISON's", "Difference", "Speed ratio"]
    print_table("Regions against pymeanshift's exact mode", header, rows)


def growth(photos: list[Pixels]) -> None:
    rows = []
    for pixels in photos:
        megapixels = pixels.size / 3e6
        seconds = our_seconds(pixels)
        tracemalloc.start()
        measure(pixels, max_side=0)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        rows.append([label(pixels), f"{seconds / megapixels:.2f}", round(megabytes / megapixels)])
    print_table("All 13, per megapixel", ["Pixels", "CPU s", "Peak MB"], rows)


def command_seconds(*arguments: str | Path, **environment: str) -> float:
    command = [sys.executable, "-c", "from intricacy_web.commands import main; main()", "measure"]
    run = partial(subprocess.check_output, [*command, *arguments], env=os.environ | environment)
    return best_seconds(run, repeats=1)


def command_line(scratch: Path) -> None:
    photo, cache = min(SCENES.iterdir()), str(scratch / "compiled")
    first, later = (command_seconds(photo, NUMBA_CACHE_DIR=cache) for _ in range(2))
    one, two = (command_seconds(SCENES, "--jobs", jobs, NUMBA_CACHE_DIR=cache) for jobs in "12")
    script = [sys.executable, "-c", "import sys, intricacy; intricacy.measure(sys.argv[1])", photo]
    library = best_seconds(partial(subprocess.check_call, script))
    count = len(list(SCENES.iterdir()))
    rows = [
        ["`--help`", f"{command_seconds('--help'):.2f}"],
        ["One photograph, first run after installing", f"{first:.2f}"],
        ["One photograph, later runs", f"{later:.2f}"],
        ["One photograph, by `intricacy.measure` in a new process", f"{library:.2f}"],
        [f"{count} photographs, one core", f"{one:.2f}"],
        [f"{count} photographs, two cores", f"{two:.2f} ({one / two:.2f}x; target 1.8x)"],
    ]
    print_table("`intricacy measure`, from start to exit", ["Job", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="run the peers on 4 megapixels too")
    large = parser.parse_args().large
    # The second has sides of prime length, the worst case for a Fourier transform.
    photos = [load_image(data.coffee(), 390), mosaic(1, 1)[:509, :761], mosaic(1, 1)]
    larger = [mosaic(2, 2), mosaic(3, 4)[:1736]]
    measure(photos[0])
    with tempfile.TemporaryDirectory() as folder:
        against_peers(photos + larger if large else photos, Path(folder))
        against_edison([photos[0], photos[2]], Path(folder))
        growth([photos[0], photos[2], *larger])
        command_line(Path(folder))


if __name__ == "__main__":
    main()
