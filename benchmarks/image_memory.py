"""Peak memory and time to load the largest image of each kind, and to refuse one past the limit.

    python -m benchmarks.image_memory [KIND ...]

Each image is loaded in a process of its own, on Linux. Making the files takes some minutes.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import imagecodecs
import numpy as np
import pillow_heif
import tifffile
from PIL import Image

LOADING = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from intricacy.images import ImageError, load_image

def load(file):
    try:
        return "x".join(map(str, load_image(file, int(sys.argv[2])).shape[1::-1]))
    except ImageError as error:
        return str(error)

start = time.process_time()
results = set(ThreadPoolExecutor(4).map(load, [sys.argv[1]] * int(sys.argv[3])))
print(f"{time.process_time() - start:.2f} s | {results.pop()}", open("/proc/self/status").read())
"""


def stripes(megapixels, channels, dtype="u1"):
    side = int((megapixels * 10**6) ** 0.5)
    top = 1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max
    row = np.repeat(np.linspace(0, top, side)[:, None], channels, axis=1).astype(dtype)
    row[:, 3:] = top // 2
    return np.ascontiguousarray(np.broadcast_to(row, (side, side, channels)))


def pillow(name, megapixels, channels, **options):
    return lambda file: Image.fromarray(stripes(megapixels, channels)).save(file, name, **options)


def tiff(megapixels, dtype, **options):
    options |= {"photometric": "rgb", "compression": "zlib"}
    return lambda file: tifffile.imwrite(file, stripes(megapixels, 3, dtype), **options)


def deep_png(file):
    file.write_bytes(imagecodecs.png_encode(stripes(199, 4, "u2"), level=1))


def heic(file):
    image = pillow_heif.from_pillow(Image.fromarray(stripes(200, 3)))
    image.save(file, tile_size=512, enc_params={"preset": "ultrafast"})


KINDS = {
    "jpeg-12MP": pillow("JPEG", 12, 3),
    "png-rgba-249MP": pillow("PNG", 249, 4, compress_level=1),
    "png-rgba-251MP": pillow("PNG", 251, 4, compress_level=1),
    "png-16-bit-rgba-199MP": deep_png,
    "jpeg-249MP": pillow("JPEG", 249, 3),
    "jpeg-progressive-199MP": pillow("JPEG", 199, 3, progressive=True, subsampling=0),
    "tiff-16-bit-249MP": tiff(249, "u2"),
    "tiff-one-strip-221MP": tiff(221, "u1", rowsperstrip=10**5, predictor=True),
    "tiff-float-165MP": tiff(165, "f4"),
    "tiff-lzw-249MP": pillow("TIFF", 249, 3, compression="tiff_lzw"),
    "gif-79MP": lambda file: Image.fromarray(stripes(79, 1)[..., 0]).save(file, "GIF"),
    "webp-124MP": pillow("WEBP", 124, 4, lossless=True, method=0, quality=0),
    "avif-99MP": pillow("AVIF", 99, 4, speed=10, subsampling="4:4:4"),
    "heic-200MP": heic,
}


def main(kinds):
    print("| File | Size | At once | Limit | Peak | CPU time | Result |\n" + "|---" * 7 + "|")
    with TemporaryDirectory() as folder:
        for kind in kinds or KINDS:
            KINDS[kind](file := Path(folder, "image"))
            further = (
                [(4, 1024), (1, 4096)] if kind in ("png-rgba-249MP", "tiff-float-165MP") else []
            )
            for copies, max_side in [(1, 1024), *further]:
                command = [sys.executable, "-c", LOADING, file, str(max_side), str(copies)]
                report = subprocess.check_output(command, text=True)
                peak = int(re.search(r"VmHWM:\s*(\d+)", report)[1]) * 1024 / 10**9
                size, result = file.stat().st_size / 10**6, report.split(" Name:")[0]
                row = f"{kind} | {size:.1f} MB | {copies} | {max_side} | {peak:.2f} GB | {result}"
                print(f"| {row} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
