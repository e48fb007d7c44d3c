"""The platform's own commands on SQLite, with Django's dumpdata and loaddata beside the backups."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import best_seconds, print_table
from benchmarks.seeding import seed_study, start_django
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import INTRICACY, Server
from tests.pictures import picture

DJANGO = [sys.executable, "-m", "django"]
MOST_FOR_THE_PEER = 100_000  # ratings


def seconds_of(*command: object) -> float:
    words = list(map(str, command))
    return best_seconds(lambda: subprocess.run(words, check=True, capture_output=True), repeats=1)


def starting(scratch: Path) -> None:
    rows = []
    for command in ["serve", "demo"]:
        (scratch / command).mkdir()
        for when in ["first", "later"]:
            start = time.perf_counter()
            with Server(scratch / command, command):
                rows.append([f"{command}, {when}", f"{time.perf_counter() - start:.1f}"])
    with Server(scratch / "serve") as server, researcher_api(server) as api:
        signing_in = seconds_of(INTRICACY, "sign-in", "--data-dir", server.data_dir)
        rows.append(["sign-in", f"{signing_in:.1f}"])
        for images in [49, 490]:
            study = RemoteStudy(api, [(f"{seed}.png", picture(seed)) for seed in range(images)])
            study.settled()
            seconds = seconds_of(INTRICACY, "simulate", study.link)
            rows.append([f"simulate, 26 people on {images} images", f"{seconds:.1f}"])
    print_table("From the command to its links, or to its end", ["Command", "Seconds"], rows)


def backups(scratch: Path) -> None:
    owner = start_django()
    rows, ratings = [], 0
    for images, participants in [(100, 100), (1_000, 900), (10_000, 9_000)]:
        seed_study(owner, images, participants, ratings_each=100)
        ratings += 100 * participants
        file, dump = scratch / f"{ratings}.zip", scratch / f"{ratings}.jsonl"
        saving = seconds_of(INTRICACY, "backup", file)
        loading = seconds_of(INTRICACY, "restore", file, "--data-dir", scratch / str(ratings))
        peer = ["", ""]
        if ratings <= MOST_FOR_THE_PEER:
            dumping = seconds_of(*DJANGO, "dumpdata", "--format=jsonl", "--output", dump)
            peer = [f"{dumping:.1f}", f"{seconds_of(*DJANGO, 'loaddata', dump):.1f}"]
        size = f"{file.stat().st_size / 1e6:.1f}"
        rows.append([f"{ratings:,}", size, f"{saving:.1f}", peer[0], f"{loading:.1f}", peer[1]])
    header = ["Ratings", "MB", "backup", "dumpdata", "restore", "loaddata"]
    print_table("Backups without images, in seconds", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        starting(Path(folder))
        backups(Path(folder))
