"""What a researcher waits for after a click, at a usual size and at ten times that.

Beside each stands the longest wait of another writer meanwhile, as a participant's rating is.
"""

import io
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any

from PIL import Image

from benchmarks.harness import DATA, print_table
from benchmarks.seeding import seed_study, start_django, timed_jobs

if TYPE_CHECKING:
    from django.contrib.auth.models import User
    from django.test import Client

USUAL = {"images": 150, "participants": 26, "ratings_each": 150}
TENFOLD = {"images": 1_500, "participants": 2_600, "ratings_each": 150}
PHOTOGRAPHS = sorted((DATA / "savoias" / "art" / "images").iterdir())
TILE = 256


def main() -> None:
    from django.test import Client
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")  # as under the `intricacy` command
    owner, client = start_django(), Client(SERVER_NAME="localhost")
    client.force_login(owner)
    _time_actions(client, owner, USUAL, files=1, side=256)  # to import and compile
    usual = _time_actions(client, owner, USUAL, files=20, side=1024)
    tenfold = _time_actions(client, owner, TENFOLD, files=200, side=3240)
    print_table(
        "A researcher's actions (s; in brackets, another writer's longest wait)",
        ["Action", "Usual", "Tenfold"],
        ([name, usual[name], tenfold[name]] for name in usual),
    )


def _time_actions(
    client: "Client", owner: "User", size: dict[str, int], files: int, side: int
) -> dict[str, str]:
    from django.core.files.base import ContentFile
    from django.urls import reverse

    from intricacy_web.studies.editing import create_study
    from intricacy_web.studies.images.adding import add_images

    def get(name: str, *keys: int, **query: int) -> Callable[[], Any]:
        return partial(client.get, reverse(name, args=keys), query)

    def post(name: str, key: int, **form: Any) -> Callable[[], Any]:
        return partial(client.post, reverse(name, args=[key]), form)

    def photographs() -> list[ContentFile[bytes]]:
        return [ContentFile(path.read_bytes(), path.name) for path in PHOTOGRAPHS[:files]]

    study = seed_study(owner, **size)
    other = seed_study(owner, size["images"], 2, size["images"])
    _make_unseen(other.pk)
    draft = create_study(owner, name="Draft", max_side=side)
    [image] = add_images(draft, [ContentFile(_mosaic(side), "mosaic.jpg")]).added
    for kind in ("measure", "score", "fit"):
        list(timed_jobs(kind=kind))
    actions = {
        "Upload 20 or 200 images": post("studies:upload", draft.pk, files=photographs()),
        "Test a model on 150 or 1,500 images": get("reports:model", study.pk, test=other.pk),
        "Add 20 or 200 to predict": post("reports:add-images", study.pk, files=photographs()),
        "Maps of 0.7 or 7 megapixels": get("results:maps", draft.pk, image.pk),
        "Duplicate 150 or 1,500 images": post("studies:act", study.pk, action="duplicate"),
        "Delete 3,900 or 390,000 ratings": post("studies:delete", study.pk),
    }
    timings = {name: _beside_a_writer(action, owner) for name, action in actions.items()}
    _forget_images()
    return timings


def _beside_a_writer(action: Callable[[], Any], owner: "User") -> str:
    done = threading.Event()

    def longest_wait() -> float:
        longest = 0.0
        while not done.wait(0.01):
            start = time.perf_counter()
            owner.save(update_fields=["last_login"])
            longest = max(longest, time.perf_counter() - start)
        return longest

    with ThreadPoolExecutor() as pool:
        waiting, start = pool.submit(longest_wait), time.perf_counter()
        try:
            reply = action()
            content = reply.getvalue()
            seconds = time.perf_counter() - start
        finally:
            done.set()
    assert reply.status_code in (200, 302)
    assert b"notice error" not in content
    return f"{seconds:.2f} ({waiting.result():.2f})"


def _make_unseen(study_id: int) -> None:
    """Seeded studies of one size are alike, and a model is not tested on images that it saw."""
    import numpy as np

    from intricacy import models
    from intricacy_web.results.models import Measurement

    random = np.random.default_rng(1)
    rows = list(Measurement.objects.filter(stimulus__study=study_id))
    for row in rows:
        row.values = {name: value + random.normal(0, 10) for name, value in row.values.items()}
        row.fingerprint = models.perceptual_fingerprint(random.integers(0, 256, (12, 12, 3), "u1"))
    Measurement.objects.bulk_update(rows, ["values", "fingerprint"], batch_size=100)


def _forget_images() -> None:
    """Or the next round would first have to measure them."""
    from intricacy_web.studies.models import Stimulus

    Stimulus.objects.filter(measurement=None).delete()


def _mosaic(side: int) -> bytes:
    mosaic, jpeg = Image.new("RGB", (side, side * 2 // 3)), io.BytesIO()
    corners = [(x, y) for x in range(0, mosaic.width, TILE) for y in range(0, mosaic.height, TILE)]
    for corner, path in zip(corners, PHOTOGRAPHS, strict=False):
        with Image.open(path) as tile:
            mosaic.paste(tile.resize((TILE, TILE)), corner)
    mosaic.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


if __name__ == "__main__":
    main()
