"""A study of photographs, and the table that each crowd at it makes a row of."""

import asyncio
import resource
from collections.abc import Callable, Coroutine
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA
from benchmarks.load.crowd import Crowd, crowd_at
from tests.live.researcher import RemoteStudy
from tests.live.server import Installation

HEADER = ["Load", "People", "Acknowledged", "Rows", "Errors", "Median ms", "p99 ms"]
Scenario = Callable[[Crowd], Coroutine[None, None, None]]


class Venue:
    """Runs crowds against one study of photographs."""

    def __init__(
        self, installation: Installation, study: RemoteStudy, authority: Path | None = None
    ) -> None:
        self.installation, self.study, self.authority = installation, study, authority

    def run(self, name: str, people: int, scenario: Scenario) -> list[object]:
        async def play() -> Crowd:
            async with crowd_at(self.study.link, people, self.authority) as crowd:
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


def allow_many_connections() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
