"""Load on loopback, with the rows counted afterwards: python -m benchmarks.load [PART...]

The parts are `throughput`, `crowds` and `laptop`.
The clients share the machine's cores with the servers.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.load.crowd import Crowd
from benchmarks.load.otree_peer import otree_throughput
from benchmarks.load.venue import HEADER, Venue, allow_many_connections, photographs
from intricacy_web.participation.simulation import simulate
from tests.live.processes import Service
from tests.live.production import Production
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Server

FLAT_OUT_PEOPLE, FLAT_OUT_SECONDS = 50, 10
PACED_SECONDS = 30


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


@contextmanager
def in_production(folder: Path) -> Iterator[tuple[Production, Venue]]:
    with Production(folder) as production, researcher_api(production) as api:
        assert (
            production.sql("SHOW fsync") == production.sql("SHOW synchronous_commit") == [("on",)]
        )
        venue = Venue(production, RemoteStudy(api, photographs()))
        venue.study.settled(600)
        yield production, venue


def throughput(folder: Path) -> list[list[object]]:
    elapsed = 0.0

    async def flat_out(crowd: Crowd) -> None:
        nonlocal elapsed
        await crowd.arrive(within=1)
        start = time.perf_counter()
        await crowd.all(person.rate_flat_out(start + FLAT_OUT_SECONDS) for person in crowd.people)
        elapsed = time.perf_counter() - start

    with in_production(folder) as (production, venue):
        row = venue.run("PostgreSQL: no pauses", FLAT_OUT_PEOPLE, flat_out)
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
    return [row]


def crowds(folder: Path) -> list[list[object]]:
    async def paced(crowd: Crowd) -> None:
        await crowd.arrive(within=25)
        await at_a_human_pace(crowd)

    async def burst(crowd: Crowd) -> None:
        await crowd.arrive(within=10)

    with in_production(folder) as (production, venue):
        rows = [
            venue.run("PostgreSQL: an answer every 3-5 s", 1000, paced),
            venue.run("PostgreSQL: starting within 10 s, all images", 300, burst),
        ]
        subset = RemoteStudy(
            venue.study.api, photographs(), images_per_participant=50, target_ratings=500
        )
        subset.settled(600)
        rows.append(Venue(production, subset).run("The same, 50 of 150 images each", 300, burst))
    return rows


def laptop(folder: Path) -> list[list[object]]:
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
    return [row]


PARTS = {part.__name__: part for part in [throughput, crowds, laptop]}


def main() -> None:
    allow_many_connections()
    rows = []
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            rows += PARTS[name](Path(folder))
    print_table("Time to save a rating, or to get from the link to the first image", HEADER, rows)


if __name__ == "__main__":
    main()
