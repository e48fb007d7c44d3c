"""Every endpoint of the researcher's API and every kind of task, at the paper's size and ten times.

Uploads and the tasks on pixels take SAVOIAS photographs. Ratings are simulated.
"""

import io
import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

import numpy as np

from benchmarks.harness import DATA, print_table
from benchmarks.seeding import seed_study, start_django, timed_jobs

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from intricacy_web.studies.models import Study

SIZES = [(49, 26), (490, 260)]  # images and participants, who rate them all
REPEATS = 3  # of a request that changes nothing
SAMPLED_JOBS = 15  # of those that each image has


class Script:
    """Calls the API with a token, and keeps each call's CPU time under the name of its endpoint."""

    def __init__(self, researcher: "User") -> None:
        from rest_framework.test import APIClient

        from intricacy_web.studies.api_tokens import issue_token

        token = f"Token {issue_token(researcher)}"
        self.client = APIClient(SERVER_NAME="localhost", HTTP_AUTHORIZATION=token)
        self.seconds: dict[str, float] = {}
        self.operations: set[tuple[str, str]] = set()

    def call(self, request: str, *ids: object, note: str = "", **body: Any) -> Any:
        """`request` is a method and a path, with a {} for each of `ids`."""
        method, path = request.split()
        send = getattr(self.client, method.lower())
        encoding = "multipart" if {"file", "files"} & set(body) else "json"
        times = []
        for _ in range(REPEATS if method == "GET" else 1):
            start = time.process_time()
            reply = send(f"/api/{path.format(*ids)}", body, format=encoding)
            content = reply.getvalue()
            times.append(time.process_time() - start)
            assert reply.status_code < 300, (request, content)
        name = f"`{request.replace('studies/{}/', '…/').replace('{}', 'N')}` {note}"
        self.seconds[name.strip()] = min(times)
        self.operations.add((method, reply.resolver_match.view_name))
        return getattr(reply, "data", None)


def main() -> None:
    from django.contrib.auth.models import User

    User.objects.create_user("colleague", is_staff=True)
    requests, tasks = [], []
    # The first round only loads the libraries, as a server and a worker do once.
    for images, participants in [(25, 3), *SIZES]:
        script = Script(User.objects.get(username="researcher"))
        study = seed_study(User.objects.get(username="researcher"), images, participants, images)
        tasks.append(_analyse(study))
        _read_results(script, study)
        tasks[-1] |= _set_up(script, images, participants)
        requests.append(script.seconds)
    assert script.operations >= set(_operations()), set(_operations()) - script.operations

    header = [f"{images} images, {people} participants" for images, people in SIZES]
    for title, column, (_, usual, large) in [
        ("The API (CPU ms, on SQLite)", "Request", requests),
        ("The worker's tasks (CPU ms)", "Task", tasks),
    ]:
        rows = [
            [name, f"{1000 * usual[name]:,.0f}", f"{1000 * large[name]:,.0f}"] for name in usual
        ]
        print_table(title, [column, *header], rows)


def _analyse(study: "Study") -> dict[str, float]:
    from intricacy_web.reports.reporting import request_report

    request_report(study)
    return dict(timed_jobs())


def _read_results(script: Script, study: "Study") -> None:
    call, pk = script.call, study.pk
    for path in ["", "checklist/", "images/", "progress/", "scores/", "fits/", "model/"]:
        call("GET studies/{}/" + path, pk)
    call("GET studies/{}/exports/ratings.csv", pk)
    visit = call("GET studies/{}/participants/", pk)["results"][0]["id"]
    call("POST studies/{}/participants/{}/exclusion/", pk, visit, excluded=True, reason="A test")
    call("GET studies/{}/participants/{}/exclusion/", pk, visit)
    call("POST studies/{}/retry/", pk)
    call("POST studies/{}/state/", pk, state="closed")
    call("GET studies/")
    call("GET schema/")
    twin = call("POST studies/{}/duplicate/", pk)["id"]
    call("DELETE studies/{}/", twin)
    call("DELETE studies/{}/", pk, note="with its ratings")


def _set_up(script: Script, images: int, participants: int) -> dict[str, float]:
    """Returns the times of the tasks that the photographs cause."""
    from django.core.files.uploadedfile import SimpleUploadedFile as File

    call = script.call
    pk = call("POST studies/", name="Photographs", is_simulated=True)["id"]
    member = call("POST studies/{}/members/", pk, username="colleague", role="viewer")["id"]
    call("GET studies/{}/members/", pk)
    call("DELETE studies/{}/members/{}/", pk, member)

    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        for path in sorted(DATA.glob("savoias/*/images/*"))[:: 900 // images or 1][:images]:
            archive.write(path, f"{path.parts[-3]}-{path.name}")
    files = [File("images.zip", zipped.getvalue())]
    added = call("POST studies/{}/images/", pk, note="a ZIP of them all", files=files)["added"]
    tasks = _tasks_on_pixels(pk)
    last = added.pop()["id"]
    call("GET studies/{}/images/{}/", pk, last)
    call("GET studies/{}/images/{}/file/", pk, last)
    call("PATCH studies/{}/images/{}/", pk, last, is_practice=True)
    call("DELETE studies/{}/images/{}/", pk, last)
    call("PATCH studies/{}/", pk, question="How complex is it?")
    plate = call("POST studies/{}/plates/", pk, file=File("a", path.read_bytes()), answer=12)["id"]
    call("GET studies/{}/plates/", pk)
    call("DELETE studies/{}/plates/{}/", pk, plate)

    names, draw = [image["name"] for image in added], np.random.default_rng(0).uniform
    ratings = (f"p{n},{name},{draw(0, 100):.2f}" for n in range(participants) for name in names)
    tables = {
        "ratings": ["participant,image,rating", *ratings],
        "scores": ["image,score", *(f"{name},{draw():.3f}" for name in names)],
    }
    for kind, lines in tables.items():
        file = File(f"{kind}.csv", "\n".join(lines).encode())
        source = call("POST studies/{}/imports/", pk, note=kind, kind=kind, file=file)["id"]
        call("GET studies/{}/imports/", pk)
        call("DELETE studies/{}/imports/{}/", pk, source, note=kind)
    call("DELETE studies/{}/", pk, note="with its files")
    return tasks


def _tasks_on_pixels(pk: int) -> dict[str, float]:
    from intricacy import models
    from intricacy_web.reports.models import NewImage
    from intricacy_web.results import worker
    from intricacy_web.studies.images.reading import stimulus_png
    from intricacy_web.studies.models import Study

    study = Study.objects.get(pk=pk)
    for stimulus in study.stimuli.all()[:5]:
        png = stimulus_png(stimulus)
        NewImage.objects.create(study=study, name=stimulus.name, png=png, max_side=study.max_side)
    worker.plan()
    seconds = {f"{kind}, five of them": taken for kind, taken in timed_jobs(kind="new-images")}
    Study.objects.filter(pk=pk).update(model_kind=Study.ModelKind.DEEP)
    for kind in ["measure", "embed"] if models.deep_installed() else ["measure"]:
        times = [taken for _, taken in islice(timed_jobs(kind=kind), SAMPLED_JOBS)]
        seconds[f"{kind}, the median image"] = float(np.median(times))
    start = time.process_time()
    worker.plan()
    return seconds | {"planning, with the rest waiting": time.process_time() - start}


def _operations() -> Iterator[tuple[str, str]]:
    from django.urls import resolve
    from drf_spectacular.generators import SchemaGenerator

    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items():
        example = re.sub(r"\{\w+\}", "1", path.replace("{file}", "ratings.csv"))
        yield from ((method.upper(), resolve(example).view_name) for method in methods)


if __name__ == "__main__":
    start_django()
    main()
