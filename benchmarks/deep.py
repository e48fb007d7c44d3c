"""The deep model's speed: a refit against one swarm, and a folder against a plain loop."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import Dinov2Model

from benchmarks.harness import DATA, best_seconds, print_table
from intricacy.images import find_images
from intricacy.models import (
    Inputs,
    backbone,
    fit,
    load_model,
    perceptual_fingerprint,
    predict_files,
)
from intricacy.models.pso import RUNS, PsoLearner
from intricacy.models.ridge import RidgeLearner
from training.datasets import patterns, savoias

FOLDER = DATA / "savoias" / "scenes" / "images"
PEAK_MEMORY = """
import re, sys
from pathlib import Path
from intricacy.images import find_images
from intricacy.models import load_model, predict_files
files = dict(list(find_images([sys.argv[1]]).items())[: int(sys.argv[2])])
list(predict_files(files, load_model("general-deep"), print))
# Not getrusage, whose peak is inherited from the parent.
print(int(re.search("VmHWM:(.*)kB", Path("/proc/self/status").read_text())[1]) // 1024)
"""


def refit() -> None:
    sets = [*savoias().values(), *patterns().values()]
    inputs = Inputs.join([scored.inputs for scored in sets]).take(np.arange(1000))
    scores = np.concatenate([(s.scores - s.scores.mean()) / s.scores.std() for s in sets])[:1000]
    # Fingerprints that the start does not know, so that it takes part as in a real study.
    noise = np.random.default_rng(0).integers(256, size=(1000, 12, 12, 3), dtype=np.uint8)
    inputs = replace(inputs, fingerprints=list(map(perceptual_fingerprint, noise)))
    start = load_model("general-deep")
    jobs = {
        "The model alone": (
            lambda: RidgeLearner(inputs, deep=True, start=start)(scores),
            lambda: PsoLearner(inputs, 0, RUNS).search(scores),
        ),
        "`fit`, with validation": (
            lambda: fit(inputs, scores, "deep"),
            lambda: fit(inputs, scores, "pso"),
        ),
    }
    print_table(
        "Refitting 1,000 images from stored embeddings, on all cores",
        ("", "deep, s", "1,000-run PSO, s"),
        ((name, *(f"{best_seconds(job):.2f}" for job in pair)) for name, pair in jobs.items()),
    )


def folder() -> None:
    files = dict(list(find_images([FOLDER]).items())[:60])
    network = Dinov2Model.from_pretrained(backbone.REPOSITORY, revision=backbone.REVISION).eval()
    model = load_model("general-deep")

    def plain(path: Path) -> object:
        with Image.open(path) as image:
            small = np.asarray(image.convert("RGB").resize((224, 224)), np.float32)
        batch = torch.from_numpy((small / 255 - backbone.MEAN) / backbone.SD).permute(2, 0, 1)
        with torch.inference_mode():
            return network(batch[None]).pooler_output.numpy()

    jobs = {
        "Plain loop, embedding only": lambda: [plain(path) for path in files.values()],
        "`predict` with `general-deep`": lambda: list(predict_files(files, model, print)),
    }
    print_table(
        f"A folder of {len(files)} photographs, on all cores",
        ("", "Images per second"),
        ((name, f"{len(files) / best_seconds(job, 2):.1f}") for name, job in jobs.items()),
    )


def memory() -> None:
    def peak(count: int) -> int:
        return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, FOLDER, str(count)]))

    rows = ((count, peak(count)) for count in (20, 140))
    print_table("Peak memory of `predict` with `general-deep`, on Linux", ("Images", "MB"), rows)


if __name__ == "__main__":
    refit()
    folder()
    memory()
