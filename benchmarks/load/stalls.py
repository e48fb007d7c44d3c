"""Other people's ratings while connections stall: python -m benchmarks.load.stalls [SET-UP...]

The set-ups are `serve` (SQLite, no proxy) and `caddy` (PostgreSQL, behind the Caddyfile). Both keep
their images in S3. Each stall begins while people are rating, so its onset is measured too.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.load.crowd import Crowd
from benchmarks.load.venue import HEADER, Venue, allow_many_connections, photographs
from tests.live import stalls
from tests.live.processes import wait_for
from tests.live.production import Production
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Installation, Server
from tests.live.services import S3

PEOPLE, SECONDS, IMAGES = 50, 10, 12
IMPORTED_PEOPLE = 4000  # for a table of ratings that is more than a connection's buffers hold
Stall = Callable[[], AbstractContextManager[object]]


@contextmanager
def serve(folder: Path, s3: S3) -> Iterator[tuple[Installation, Path | None]]:
    with Server(folder, **s3.settings) as server:
        yield server, None


@contextmanager
def caddy(folder: Path, s3: S3) -> Iterator[tuple[Installation, Path | None]]:
    with Production(folder, proxy=True, **s3.settings) as production:
        wait_for(lambda: "certificate obtained" in production.output, what="certificate")
        yield production, production.certificate_authority


async def rate_during(stall: Stall, crowd: Crowd) -> None:
    await crowd.arrive(within=2)
    until, chance = time.perf_counter() + SECONDS, random.Random(0)
    people = (person.rate_every_second(until, chance) for person in crowd.people)
    rating = asyncio.create_task(crowd.all(people))
    with ExitStack() as stalled:
        await asyncio.to_thread(stalled.enter_context, stall())
        await rating


def with_many_ratings(study: RemoteStudy, names: list[str]) -> RemoteStudy:
    chance = random.Random(0)
    lines = (
        f"p{person},{name},{3 * rank + chance.uniform(0, 40):.2f}"
        for person in range(IMPORTED_PEOPLE)
        for rank, name in enumerate(names)
    )
    table = ("ratings.csv", "\n".join(["participant,image,rating", *lines]).encode())
    imported = study.api.post(
        f"{study.path}imports/",
        data={"kind": "ratings", "scale_low": 0, "scale_high": 100},
        files={"file": table},
    )
    assert imported.is_success, imported.text
    return study


def measure(name: str, folder: Path) -> list[list[object]]:
    images = photographs()[:IMAGES]
    with (
        S3(folder) as s3,
        SET_UPS[name](folder, s3) as (installation, authority),
        researcher_api(installation, authority) as api,
    ):
        study = RemoteStudy(api, images, screening="off")
        large = with_many_ratings(RemoteStudy(api, images), [name for name, _ in images])
        for each in [study, large]:
            each.settled(600)
        trust = {"certificate_authority": authority}
        unread = partial(stalls.downloads_that_nobody_reads, 50, large, **trust)
        cases: dict[str, Stall] = {
            "nothing stalls": nullcontext,
            "200 ratings never arrive": partial(
                stalls.ratings_that_never_arrive, 200, study, **trust
            ),
            "the bucket hangs": partial(stalls.hanging, s3),
            "50 tables are not read": partial(unread, "exports/ratings.csv"),
            "50 archives are not read": partial(unread, "exports/archive.zip"),
        }
        venue = Venue(installation, study, authority)
        return [
            venue.run(f"{name}: {case}", PEOPLE, partial(rate_during, stall))
            for case, stall in cases.items()
        ]


SET_UPS = {"serve": serve, "caddy": caddy}


def main() -> None:
    allow_many_connections()
    rows = []
    for name in sys.argv[1:] or SET_UPS:
        with tempfile.TemporaryDirectory() as folder:
            rows += measure(name, Path(folder))
    print_table("Time to save a rating, with an answer every second from each person", HEADER, rows)


if __name__ == "__main__":
    main()
