"""Scoring, beside a pandas groupby that takes the same steps, on simulated ratings."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import best_seconds, print_table
from benchmarks.pandas_scores import pandas_scores
from intricacy.scoring import Ratings, estimate, participant_quality, reliability_of, score

DESIGNS = [
    (26, 49, 49),
    (260, 490, 490),
    (1_000, 1_000, 1_000),
    (10_000, 10_000, 100),
    (100_000, 100_000, 10),
]

papers = partial(score, estimator="zscore")


def simulated(participants: int, images: int, each: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    image = np.concatenate([random.choice(images, each, False) for _ in range(participants)])
    person = np.repeat(np.arange(participants), each)
    rating = random.normal(50, 15, images)[image] + random.normal(0, 10, participants)[person]
    rating = (rating + random.normal(0, 15, len(image))).clip(0, 100).round(1)
    return pd.DataFrame({"participant": person, "image": image, "rating": rating})


def main() -> None:
    in_memory, commands, others = [], [], []
    for participants, images, each in DESIGNS:
        coded = simulated(participants, images, each)
        design = f"{participants:,} x {each:,} of {images:,}"
        people = [f"P{index:06}" for index in range(participants)]
        names = [f"{index:06}.png" for index in range(images)]
        columns = [coded[name].to_numpy() for name in coded]

        # Anew each time, since a Ratings remembers its repeats.
        fresh = partial(Ratings, people, names, *columns)
        assert np.allclose(papers(fresh()).score, pandas_scores(coded).score, atol=1e-9)
        ours = best_seconds(lambda fresh=fresh: papers(fresh()))
        theirs = best_seconds(partial(pandas_scores, coded))
        in_memory.append(_compared(design, ours, theirs))

        found = estimate(given := fresh())
        jobs = [
            partial(score, fresh()),
            partial(score, fresh(), estimator="p913"),
            partial(reliability_of, found),
            partial(participant_quality, given, estimator=found),
        ]
        others.append([design, *(f"{best_seconds(job, 1):.3f}" for job in jobs)])

        named = coded.assign(
            participant=np.take(people, columns[0]), image=np.take(names, columns[1])
        )
        ours, *theirs = _command_seconds(named)
        commands.append([design, f"{ours:.2f}", *(f"{t:.2f} ({t / ours:.1f})" for t in theirs)])

    header = ["Participants x images each", "Intricacy (s)", "pandas (s)", "Times as fast"]
    print_table("Scoring in memory, both with integer keys", header, in_memory)
    print_table(
        "From CSV to CSV in a new process; ours also gives intervals, reliability and quality",
        [*header[:2], "pandas (s, and our times as fast)", "pandas with intervals (likewise)"],
        commands,
    )
    print_table(
        "Further statistics (s)",
        [header[0], "Adjusted (the default)", "P.913", "Reliability", "Quality"],
        others,
    )


def _command_seconds(ratings: pd.DataFrame) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "ratings.csv"), Path(folder, "scores.csv")
        ratings.to_csv(source, index=False)
        ours = ["-c", "from intricacy_web.commands import main; main()", "scores", source]
        ours += ["--estimator", "zscore", "-o"]
        theirs = ["-m", "benchmarks.pandas_scores", source, target]
        # With no bytecode to load, a run would mostly time the compiling of pandas.
        cached = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        run = partial(subprocess.run, check=True, capture_output=True, env=cached)
        commands = [*ours, target], theirs, [*theirs, "--intervals"]
        return [best_seconds(partial(run, [sys.executable, *words]), 4) for words in commands]


def _compared(design: str, ours: float, theirs: float) -> list[str]:
    return [design, f"{ours:.4f}", f"{theirs:.4f}", f"{theirs / ours:.1f}"]


if __name__ == "__main__":
    main()
