"""Downloading ratings through Django, beside pandas reading the same columns from the database."""

import io
import os
import sqlite3
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from benchmarks.harness import best_seconds, print_table
from benchmarks.seeding import seed_study, start_django

if TYPE_CHECKING:
    from django.test import Client

    from intricacy_web.studies.models import Study

QUERY = """
SELECT v.label, t.position, t.kind, s.name, t.rating,
    v.status = 'finished' AND NOT v.is_excluded AND t.kind IN ('main', 'repeat') AS included,
    t.expected, t.response_ms, t.rated_at, t.shown_width, t.shown_height, t.pixel_ratio,
    t.lost_focus, s."group", 1 AS simulated
FROM participation_trial t
JOIN participation_visit v ON v.id = t.visit_id
LEFT JOIN studies_stimulus s ON s.id = t.stimulus_id
WHERE v.study_id = ? AND v.kind <> 'preview' AND t.rating IS NOT NULL
ORDER BY t.visit_id, t.position
"""
# As participants leave them: a time of its own for each rating, and the display's details.
FILL_IN = """
UPDATE participation_trial SET shown_width = 400 + stimulus_id % 400, shown_height = 533.25,
    pixel_ratio = 2, lost_focus = 0,
    rated_at = strftime('%Y-%m-%d %H:%M:%f000', '2026-01-01', (id * 2.345) || ' seconds')
"""


def main() -> None:
    from django.db import connection
    from django.test import Client

    owner, client = start_django(), Client(SERVER_NAME="localhost")
    client.force_login(owner)
    small, large = (seed_study(owner, 1000, participants, 100) for participants in (200, 10_000))
    connection.connection.execute(FILL_IN)

    times, memory = [], []
    for study, count, extension, repeats in [
        (small, "20,000", "csv", 9),
        (large, "1,000,000", "csv", 2),
        (small, "20,000", "xlsx", 2),
    ]:
        download = partial(_download, client, study, f"ratings.{extension}")
        jobs = download, partial(_pandas, study, extension)
        ours, theirs = (best_seconds(job, repeats, time.process_time) for job in jobs)
        times.append(
            [count, extension.upper(), f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"]
        )
        if extension == "csv":
            memory.append([count, _peak(jobs[0]), _peak(partial(_read_sql, study))])
    header = ["Ratings", "Format", "Intricacy", "pandas", "Times as fast"]
    print_table("Exporting ratings from SQLite (CPU s)", header, times)
    print_table("Peak memory of CSV (MB)", ["Ratings", "Intricacy", "pandas.read_sql"], memory)
    _whole_studies(client, {"20,000": small, "1,000,000": large})


def _whole_studies(client: "Client", studies: dict[str, "Study"]) -> None:
    from intricacy_web.results.worker import do_all_work

    do_all_work()
    rows = []
    for count, study in studies.items():
        jobs = (
            partial(_download, client, study, file) for file in ["workbook.xlsx", "archive.zip"]
        )
        rows.append([count, *(f"{best_seconds(job, 1, time.process_time):.2f}" for job in jobs)])
    print_table("A study of 1,000 tiny images (CPU s)", ["Ratings", "Workbook", "Archive"], rows)


def _download(client: "Client", study: "Study", file: str) -> None:
    response = client.get(f"/api/studies/{study.pk}/exports/{file}")
    assert sum(map(len, response.streaming_content)) > 500_000


def _pandas(study: "Study", extension: str) -> None:
    if extension == "csv":
        _read_sql(study).to_csv(os.devnull, index=False)
    else:
        _read_sql(study).to_excel(io.BytesIO(), index=False, engine="xlsxwriter")


def _read_sql(study: "Study") -> pd.DataFrame:
    from django.db import connection

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as database:
        return pd.read_sql(QUERY, database, params=[study.pk])


def _peak(job: Callable[[], object]) -> str:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.1f}"


if __name__ == "__main__":
    main()
