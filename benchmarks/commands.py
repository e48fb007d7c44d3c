"""Each command and call, start-up included, on a study of the paper's size and ten times it."""

import csv
import itertools
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import DATA, print_table
from tests.live.server import INTRICACY

SIZES = (49, 490)
PARTICIPANTS = 26
COMMANDS = [
    "--help",
    "measure images -o measures.csv",
    "scores ratings.csv -o scores.csv",
    "fit scores.csv --measures measures.csv -o model.json",
    "fit scores.csv --measures measures.csv --model ridge -o ridge.json",
    "evaluate scores.csv --measures measures.csv --model paper-scenes",
    "predict tenth -o predictions.csv",
    "report ratings.csv --measures measures.csv -o report.html",
]
STUDY = "*models.read_study(Path('scores.csv'), None, Path('measures.csv'), models.Needs(), print)"
CALLS = {
    "`measure`, one image": "intricacy.measure(sys.argv[2])",
    "`predict`, one image": "intricacy.predict(sys.argv[2])",
    "`read_ratings`, `score`": "scoring.score(tables.read_ratings('ratings.csv'))",
    "`read_study`, `fit`": f"models.fit({STUDY})",
    "`read_study`, `evaluate`": f"models.evaluate(models.load_model('paper-scenes'), {STUDY})",
    "`findings_from_files`, `render`": "report.render(report.findings_from_files("
    "Path('ratings.csv'), measures=Path('measures.csv')))",
}
TWICE = """
import importlib, re, sys, time
from pathlib import Path
start = time.perf_counter()
import intricacy
for name in re.findall(r"\\b(models|report|scoring|tables)\\.", sys.argv[1]):
    globals()[name] = importlib.import_module("intricacy." + name)
for _ in range(2):
    eval(sys.argv[1])
    print(time.perf_counter() - start)
    start = time.perf_counter()
"""


def seconds_of(*arguments: str | Path, folder: Path | None = None) -> float:
    start = time.perf_counter()
    subprocess.run([INTRICACY, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def first_and_warm(call: str, folder: Path) -> list[float]:
    command = [sys.executable, "-c", TWICE, call, str(min((folder / "images").iterdir()))]
    return [float(line) for line in subprocess.check_output(command, cwd=folder).split()]


def lay_out_study(folder: Path, size: int) -> None:
    """SAVOIAS images, with simulated ratings around their published scores."""
    published = []
    for category in ["scenes", "objects", "art"]:
        with (DATA / "savoias" / category / "scores.csv").open(encoding="utf-8") as file:
            published += [(category, row["image"], row["score"]) for row in csv.DictReader(file)]
    chance = random.Random(0)
    (folder / "images").mkdir()
    with (folder / "ratings.csv").open("w", encoding="utf-8", newline="") as file:
        ratings = csv.writer(file)
        ratings.writerow(["participant", "image", "rating"])
        for category, image, score in itertools.islice(published, size):
            name = f"{category}-{image}"
            shutil.copy(DATA / "savoias" / category / "images" / image, folder / "images" / name)
            ratings.writerows(
                [person, name, chance.gauss(float(score), 10)] for person in range(PARTICIPANTS)
            )
    # Predicting takes as long for each image as measuring, so a tenth of them will do.
    (folder / "tenth").mkdir()
    for path in sorted((folder / "images").iterdir())[::10]:
        shutil.copy(path, folder / "tenth")


def main() -> None:
    commands: dict[str, list[float]] = {f"`{line}`": [] for line in COMMANDS}
    calls: dict[str, list[float]] = {name: [] for name in CALLS}
    # The first round pays for compiling, which happens once for each installation.
    for size in (20, *SIZES):
        with tempfile.TemporaryDirectory() as scratch:
            lay_out_study(folder := Path(scratch), size)
            taken = [seconds_of(*line.split(), folder=folder) for line in COMMANDS]
            if size in SIZES:
                for times, seconds in zip(commands.values(), taken, strict=True):
                    times.append(seconds)
                for name, call in CALLS.items():
                    calls[name] += first_and_warm(call, folder)
    sizes = [f"{size} images" for size in SIZES]
    twice = [column for size in sizes for column in (f"{size}, first", "warm")]
    for title, header, found in (
        ("Seconds for a command, start-up included", ["intricacy ...", *sizes], commands),
        ("Seconds for a call: the first with its imports, and again", ["", *twice], calls),
    ):
        rows = ([name, *(f"{seconds:.2f}" for seconds in found[name])] for name in found)
        print_table(title, header, rows)


if __name__ == "__main__":
    main()
