"""Every study page at 10,000 images and a million ratings, beside a study of the demo's size.

The target is at most three times the small study's time, with no more queries.
"""

import time
from functools import partial
from typing import TYPE_CHECKING

from benchmarks.harness import best_seconds, print_table
from benchmarks.seeding import seed_study, start_django, timed_jobs

if TYPE_CHECKING:
    from django.test import Client

    from intricacy_web.studies.models import Study

SMALL = {"images": 28, "participants": 26, "ratings_each": 28}
LARGE = {"images": 10_000, "participants": 10_000, "ratings_each": 100}
REPEATS = 9


def main() -> None:
    from django.test import Client

    owner, client = start_django(), Client(SERVER_NAME="localhost")
    client.force_login(owner)
    timings, work = [], []
    # The small study is timed while it is alone in the database, as the demo is.
    for size in (SMALL, LARGE):
        study = seed_study(owner, **size)
        work.append(dict(timed_jobs()))
        timings.append({name: _visit(client, path) for name, path in _pages(study).items()})

    rows = []
    for name, (small, few) in timings[0].items():
        large, many = timings[1][name]
        times = f"{small * 1000:.1f}", f"{large * 1000:.1f}", f"{large / small:.1f}x"
        rows.append([name, *times, f"{few}, {many}"])
    sizes = "28 images, 728 ratings", "10,000 images, 1,000,000 ratings"
    print_table("Pages (CPU ms)", ["Page", *sizes, "Ratio", "Queries"], rows)
    rows = [[kind, *(f"{seconds[kind]:.1f}" for seconds in work)] for kind in work[0]]
    print_table("The worker's tasks (CPU s)", ["Task", *sizes], rows)


def _pages(study: "Study") -> dict[str, str]:
    from django.urls import reverse

    from intricacy_web.results import read
    from intricacy_web.studies.views.frame import TABS

    assert read.current_fit(study), list(study.jobs.values_list("error"))
    pages = {label: reverse(name, args=[study.pk]) for name, label in TABS.items()}
    image, visit = study.scores.earliest("rank").pk, study.visits.earliest("pk").pk
    return pages | {
        "Dashboard, refresh": reverse("results:sections", args=[study.pk]),
        "Gallery, last page": pages["Gallery"] + "?page=99999",
        "Participants, last page": pages["Participants"] + "?page=99999",
        "One image": reverse("results:image", args=[study.pk, image]),
        "One participant": reverse("results:participant", args=[study.pk, visit]),
        "API: progress": reverse("api:progress", args=[study.pk]),
    }


def _visit(client: "Client", path: str) -> tuple[float, int]:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200, path
    count = len(queries)
    return best_seconds(partial(client.get, path), REPEATS, time.process_time), count


if __name__ == "__main__":
    main()
