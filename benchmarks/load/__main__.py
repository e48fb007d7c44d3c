"""Load on loopback, with the rows counted afterwards: python -m benchmarks.load

The clients share the machine's cores with the servers.
"""

import asyncio
import random
import resource
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, print_table
from benchmarks.load.crowd import Crowd, crowd_at
from benchmarks.load.otree_peer import otree_throughput
from intricacy_web.participation.simulation import simulate
from tests.live.processes import Service
from tests.live.production import Production
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Installation, Server

FLAT_OUT_PEOPLE, FLAT_OUT_SECONDS = 50, 10
PACED_SECONDS = 30
Scenario = Callable[[Crowd], Coroutine[None, None, None]]


class Venue:
    """Runs crowds against one study of photographs."""

    def __init__(self, installation: Installation, study: RemoteStudy) -> None:
        self.installation, self.study = installation, study

    def run(self, name: str, people: int, scenario: Scenario) -> list[object]:
        async def play() -> Crowd:
            async with crowd_at(self.study.link, people) as crowd:
                await scenario(crowd)
            return crowd

        before = self.rows()
        crowd = asyncio.run(play())
        self.stored = self.rows() - before
        seconds = crowd.save_seconds or crowd.start_seconds
        p50, p99 = 1000 * np.percentile(seconds, [50, 99])
        counts = [len(crowd.start_seconds), len(crowd.save_seconds), self.stored]
        return [name, *counts, dict(crowd.errors) or 0, f"{p50:.0f}", f"{p99:.0f}"]

    def rows(self) -> int:
        return int(self.installation.sql("SELECT count(rating) FROM participation_trial")[0][0])


def photographs() -> list[tuple[str, bytes]]:
    return [(path.name, path.read_bytes()) for path in (DATA / "savoias/scenes/images").iterdir()]


@contextmanager
def waitress_instead(production: Production) -> Iterator[None]:
    web = production.web
    command = ["waitress-serve", f"--listen=127.0.0.1:{web.port}", "intricacy_web.wsgi:application"]
    web.kill()
    with Service(command, web.log, web.port, web.environment):
        yield
    web.start()


async def at_a_human_pace(crowd: Crowd) -> None:
    until, chance = time.perf_counter() + PACED_SECONDS, random.Random(0)
    await crowd.all(person.rate_at_a_human_pace(until, chance) for person in crowd.people)


def in_production(folder: Path) -> list[list[object]]:
    elapsed = 0.0

    async def flat_out(crowd: Crowd) -> None:
        nonlocal elapsed
        await crowd.arrive(within=1)
        start = time.perf_counter()
        await crowd.all(person.rate_flat_out(start + FLAT_OUT_SECONDS) for person in crowd.people)
        elapsed = time.perf_counter() - start

    async def paced(crowd: Crowd) -> None:
        await crowd.arrive(within=25)
        await at_a_human_pace(crowd)

    async def burst(crowd: Crowd) -> None:
        await crowd.arrive(within=10)

    with Production(folder) as production, researcher_api(production) as api:
        assert (
            production.sql("SHOW fsync") == production.sql("SHOW synchronous_commit") == [("on",)]
        )
        venue = Venue(production, RemoteStudy(api, photographs()))
        venue.study.settled(600)
        rows = [venue.run("PostgreSQL: no pauses", FLAT_OUT_PEOPLE, flat_out)]
        ours = venue.stored / elapsed
        stored, seconds = otree_throughput(production, FLAT_OUT_PEOPLE, FLAT_OUT_SECONDS)
        with waitress_instead(production):
            venue.run("waitress", FLAT_OUT_PEOPLE, flat_out)
        rates = {"Intricacy": ours, "Intricacy on waitress": venue.stored / elapsed}
        rates["oTree"] = stored / seconds
        print_table(
            f"Ratings saved per second by {FLAT_OUT_PEOPLE} participants who never pause",
            ["Server", "Ratings a second", "Times oTree"],
            [[name, f"{rate:.0f}", f"{rate / rates['oTree']:.1f}"] for name, rate in rates.items()],
        )
        rows.append(venue.run("PostgreSQL: an answer every 3-5 s", 1000, paced))
        rows.append(venue.run("PostgreSQL: starting within 10 s, all images", 300, burst))
        subset = RemoteStudy(api, photographs(), images_per_participant=50, target_ratings=500)
        subset.settled(600)
        rows.append(Venue(production, subset).run("The same, 50 of 150 images each", 300, burst))
    return rows


def on_a_laptop(folder: Path) -> list[object]:
    async def paced_during_refits(crowd: Crowd) -> None:
        await crowd.arrive(within=10)
        rating = asyncio.create_task(at_a_human_pace(crowd))
        seed = 0
        while not rating.done():
            seed += 1
            await asyncio.to_thread(lambda s=seed: study.api.patch(study.path, json={"seed": s}))
            await asyncio.wait([rating], timeout=8)

    with Server(folder) as server, researcher_api(server) as api:
        study = RemoteStudy(api, photographs())
        list(simulate(study.link, 3))
        study.settled(600)
        row = Venue(server, study).run("SQLite: an answer every 3-5 s", 200, paced_during_refits)
        refits = study.get("fits/").json()["count"] - 1
        row[0] = f"{row[0]}, during {refits} refits"
        assert "locked" not in server.output, server.output
    return row


def main() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        rows = [*in_production(Path(first)), on_a_laptop(Path(second))]
    header = ["Load", "People", "Acknowledged", "Rows", "Errors", "Median ms", "p99 ms"]
    print_table("Time to save a rating, or to get from the link to the first image", header, rows)


if __name__ == "__main__":
    main()
