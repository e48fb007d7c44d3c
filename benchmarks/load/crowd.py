"""Many simulated participants in one event loop, each with a connection of their own.

They retry nothing: every failed request is counted as an error.
"""

import asyncio
import json
import random
import ssl
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp
from yarl import URL

from intricacy_web.participation.simulation.client import CONFIG

RATING = {
    "rating": 61.25,
    "response_ms": 3500,
    "shown_width": 640,
    "shown_height": 480,
    "pixel_ratio": 1,
    "lost_focus": False,
}


class Person:
    def __init__(self, http: aiohttp.ClientSession, link: str, save_seconds: list[float]) -> None:
        self.http, self.link, self.save_seconds = http, URL(link), save_seconds
        self.unrated: list[int] = []

    async def begin(self) -> None:
        """Everything from opening the link to having the first image."""
        async with self.http.get(self.link) as page:
            config = json.loads(CONFIG.findall(await page.text())[0])
        self.api = str(self.link.join(URL(config["api"])))
        self.http.headers["Authorization"] = f"Bearer {config['new_code']}"
        await self._post("start", {"adult": True, "consent_digest": config["consent_digest"]})
        plates = json.loads(await self._get("answer-key"))["plates"]
        for number in range(1, len(plates) + 1):
            await self._get(f"plates/{number}")
        if plates:
            await self._post("steps/screening", {"answers": plates})
        await self._post("steps/calibration", {"dark_bands": 8, "light_bands": 8})
        self.unrated = (await self._post("steps/instructions", {"display_scale": 1}))["unrated"]
        await self._get(f"trials/{self.unrated[0]}/image")

    async def rate_flat_out(self, until: float) -> None:
        while self.unrated and time.perf_counter() < until:
            await self._rate()

    async def rate_at_a_human_pace(self, until: float, chance: random.Random) -> None:
        due = time.perf_counter() + chance.uniform(0, 4)
        while len(self.unrated) > 1 and due < until:
            await asyncio.sleep(due - time.perf_counter())
            await self._rate()
            await self._get(f"trials/{self.unrated[0]}/image")
            due += chance.uniform(3, 5)

    async def rate_every_second(self, until: float, chance: random.Random) -> None:
        """As a browser does, it fetches images on the side, and waits for none of them to save."""
        due, fetches = time.perf_counter() + chance.random(), []
        while due < until:
            await asyncio.sleep(due - time.perf_counter())
            await self._rate()
            fetches.append(asyncio.create_task(self._get(f"trials/{self.unrated[0]}/image")))
            due += 1
        for fetch in fetches:
            fetch.cancel()
        await asyncio.gather(*fetches, return_exceptions=True)

    async def _rate(self) -> None:
        start = time.perf_counter()
        await self._post(f"trials/{self.unrated.pop(0)}/rating", RATING)
        self.save_seconds.append(time.perf_counter() - start)

    async def _get(self, path: str) -> bytes:
        async with self.http.get(self.api + path) as reply:
            return await reply.read()

    async def _post(self, path: str, body: dict[str, Any]) -> Any:
        async with self.http.post(self.api + path, json=body) as reply:
            return await reply.json()


class Crowd:
    def __init__(self) -> None:
        self.people: list[Person] = []
        self.save_seconds: list[float] = []  # one for each acknowledged rating
        self.start_seconds: list[float] = []
        self.errors: Counter[str] = Counter()

    async def arrive(self, within: float) -> None:
        async def begin(person: Person, delay: float) -> None:
            await asyncio.sleep(delay)
            start = time.perf_counter()
            await person.begin()
            self.start_seconds.append(time.perf_counter() - start)

        gap = within / len(self.people)
        await self.all(begin(person, n * gap) for n, person in enumerate(self.people))

    async def all(self, activities: Iterable[Awaitable[None]]) -> None:
        outcomes = await asyncio.gather(*activities, return_exceptions=True)
        self.errors.update(type(outcome).__name__ for outcome in outcomes if outcome)


@asynccontextmanager
async def crowd_at(link: str, size: int, authority: Path | None = None) -> AsyncIterator[Crowd]:
    crowd, trust = Crowd(), ssl.create_default_context(cafile=authority)
    async with AsyncExitStack() as sessions:
        for _ in range(size):
            http = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(ssl=trust),
                raise_for_status=True,
                timeout=aiohttp.ClientTimeout(60),
            )
            await sessions.enter_async_context(http)
            crowd.people.append(Person(http, link, crowd.save_seconds))
        yield crowd
