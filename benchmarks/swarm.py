"""1,000 runs of the swarm against pyswarms, with the same fitness and budget, on one thread."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, ONE_THREAD, best_seconds, peer_python, print_table
from intricacy.models import Inputs, Needs, fit, read_study, swarm
from intricacy.models.logistic import MAX_SLOPE, MIN_SLOPE
from intricacy.models.pso import RUNS
from intricacy.models.records import Floats

# The fitness is vectorised over the particles, in float32, as a careful user would write it.
# Of the ways in which pyswarms can treat the bounds, reflection reaches the highest fitness.
PEER = """
import json, time
import numpy as np
from pyswarms.single import GlobalBestPSO

given = np.load("problem.npz")
x = (given["x"] - given["x"].mean(axis=0)).astype(np.float32).T.copy()
y = given["y"] - given["y"].mean()
y = (y / np.linalg.norm(y)).astype(np.float32)
covariance = x @ x.T / np.float32(len(y))

def cost(particles):
    particles = particles.astype(np.float32)
    weights, centre, slope = particles[:, :-2], particles[:, -2:-1], particles[:, -1:]
    sd = np.sqrt((weights @ covariance * weights).sum(axis=1, keepdims=True) + 1e-12)
    argument = (weights * (slope / sd / 2)) @ x - slope * centre / 2
    in_range = (argument.min(axis=1) < 0) & (argument.max(axis=1) > 0)
    curve = np.tanh(argument)
    spread = np.einsum("ij,ij->i", curve, curve) - curve.sum(axis=1) ** 2 / len(y)
    return -np.where(in_range, curve @ y / np.sqrt(np.maximum(spread, 1e-12)), -1)

np.random.seed(0)
options = {"w": given["inertia"], "c1": given["pull"], "c2": given["pull"]}
particles, iterations = int(given["particles"]), int(given["iterations"])
bounds = tuple(given["bounds"])
start, fitness = time.process_time(), []
for _ in range(given["runs"]):
    search = GlobalBestPSO(particles, len(x) + 2, options, bounds, bh_strategy="reflective")
    fitness.append(-float(search.optimize(cost, iterations, verbose=False)[0]))
print(json.dumps([time.process_time() - start, np.mean(fitness)]))
"""


def ours(x: Floats, y: Floats) -> tuple[float, float]:
    seeds = np.random.SeedSequence(0).spawn(RUNS // swarm.RUNS_PER_BATCH)

    def fitness() -> float:
        search = swarm.Swarm(x)
        return float(np.mean([search.run_batch(y, seed)[1] for seed in seeds]))

    mean = fitness()
    return best_seconds(fitness, clock=time.process_time), mean


def theirs(x: Floats, y: Floats) -> tuple[float, float]:
    python = peer_python("pyswarms", ["pyswarms==1.3.0"])
    ones = [1] * x.shape[1]
    bounds = [
        [*np.negative(ones), -swarm.MAX_CENTRE, MIN_SLOPE],
        [*ones, swarm.MAX_CENTRE, MAX_SLOPE],
    ]
    with tempfile.TemporaryDirectory() as folder:  # pyswarms writes a log where it runs
        np.savez(
            Path(folder, "problem.npz"),
            x=x,
            y=y,
            bounds=bounds,
            runs=RUNS,
            particles=swarm.PARTICLES,
            iterations=swarm.ITERATIONS,
            inertia=swarm.INERTIA,
            pull=swarm.PULL,
        )
        output = subprocess.check_output(
            [python, "-c", PEER], cwd=folder, env=os.environ | ONE_THREAD
        )
    seconds, fitness = json.loads(output)
    return seconds, fitness


def like(inputs: Inputs, scores: Floats, count: int) -> tuple[Inputs, Floats]:
    """A simulated study with the means and covariances of a real one."""
    table = np.array([*inputs.measures.values(), scores])
    sd = table.std(axis=1)
    normal = np.random.default_rng(0).multivariate_normal(0 * sd, np.corrcoef(table), count)
    *columns, simulated = (table.mean(axis=1) + sd * normal).T
    measures = dict(zip(inputs.measures, columns, strict=True))
    return Inputs([str(row) for row in range(count)], measures), simulated


def main() -> None:
    rs1 = read_study(DATA / "rs1/scores.csv", None, DATA / "rs1/measures.csv", Needs(), print)
    rows = []
    for inputs, scores in (rs1, like(*rs1, 1000)):
        values = inputs.matrix(list(inputs.measures))
        scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
        (seconds, fitness), (peer, peer_fitness) = ours(scaled, scores), theirs(scaled, scores)
        times = (f"{seconds:.2f}", f"{peer:.1f}", f"{peer / seconds:.0f}x")
        rows.append((len(scores), *times, f"{fitness:.4f}", f"{peer_fitness:.4f}"))
    header = ("Images", "Intricacy, s", "pyswarms, s", "Ratio", "Mean fitness", "pyswarms' fitness")
    print_table("1,000 swarm runs on one thread (RS1, and 1,000 simulated images)", header, rows)

    def fit_seconds(count: int) -> list[str]:
        study = like(*rs1, count)
        return [
            f"{best_seconds(lambda: fit(*study, 'pso'), repeats=1):.2f}",
            f"{best_seconds(lambda: fit(*study, 'ridge'), repeats=1):.2f}",
        ]

    fit(*rs1)
    print_table(
        "A whole fit, with cross-validation and resampling, on all cores",
        ("Images", "pso, s", "ridge, s"),
        ((f"{count:,}", *fit_seconds(count)) for count in (150, 1000, 10_000)),
    )


if __name__ == "__main__":
    main()
