"""What earlier releases stored still opens whole. Each folder here was written by `make.py`."""

import csv
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest

import intricacy
from tests.live.processes import wait_for
from tests.live.researcher import researcher_api
from tests.live.server import Server
from tests.stored.make import TABLES

STUDY = "/admin/study/1/"
each_release = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda folder: folder.name
)


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def stored_files(release):
    with zipfile.ZipFile(release / "data-directory.zip") as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        return {name: archive.read(name) for name in names if name.startswith("media/")}


def unpack_data_directory(release, server):
    unpack(release, server.data_dir)


def unpack(release, folder, state="closed"):
    """The study was stored open, which has its results computed again."""
    with zipfile.ZipFile(release / "data-directory.zip") as archive:
        archive.extractall(folder)
    with closing(sqlite3.connect(folder / "intricacy.sqlite3")) as database, database:
        database.execute("UPDATE studies_study SET state = ?", [state])


def what_people_entered(data_dir):
    """Each table's rows, leaving out what the workers compute again."""
    with closing(sqlite3.connect(data_dir / "intricacy.sqlite3")) as database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: list(map(dict, database.execute(f"SELECT * FROM {table} ORDER BY rowid")))
            for [table] in tables
            if table.startswith(("studies_", "participation_", "reports_cod", "reports_crit"))
        }


def holds(now, then):
    """A later release may add columns, and rows after the old ones."""
    return [
        {column: row[column] for column in old} for row, old in zip(now, then, strict=False)
    ] == then


def kept_files(api):
    listed = api.get("studies/1/exports/kept/").json()["results"]
    return {
        (file["name"], file["release"]): f"studies/1/exports/kept/{file['id']}/" for file in listed
    }


def restore_backup(release, server):
    closed = server.data_dir.with_name("closed.zip")
    with zipfile.ZipFile(release / "backup.zip") as kept, zipfile.ZipFile(closed, "w") as copy:
        for name in kept.namelist():
            content = kept.read(name)
            is_study = name == "tables/studies.study.jsonl"
            copy.writestr(name, content.replace(b'"open"', b'"closed"') if is_study else content)
    restored = server.intricacy("restore", closed)
    assert restored.returncode == 0, restored.stderr


@pytest.mark.live
@each_release
@pytest.mark.parametrize("load", [unpack_data_directory, restore_backup])
def test_an_installation_gives_the_exports_that_it_gave_then(release, load, tmp_path):
    server = Server(tmp_path)
    load(release, server)
    with server, researcher_api(server) as api:
        wait_for(lambda: kept_files(api), 120)  # the workers have seen it
        progress = api.get("studies/1/progress/").json()
        assert (progress["is_current"], progress["scoring"]["release"]) == (True, release.name)
        assert progress["would_differ"]
        for table in TABLES:
            then = rows((release / f"{table}.csv").read_bytes())
            now = rows(api.get(f"studies/1/exports/{table}.csv").raise_for_status().content)
            assert holds(now, then), table
        assert api.get("studies/1/model/").status_code == 200
        with httpx.Client(base_url=server.url, timeout=60) as browser:
            browser.get(server.sign_in_link)
            tabs = set(re.findall(r'href="(/admin/study/1/[a-z/]*)"', browser.get(STUDY).text))
            assert {browser.get(tab).status_code for tab in tabs} == {200}
            assert len(tabs) > 8

    unpack(release, tmp_path / "then")
    now = what_people_entered(server.data_dir)
    for table, then in what_people_entered(tmp_path / "then").items():
        assert holds(now[table], then), table
    for name, content in stored_files(release).items():
        assert (server.data_dir / name).read_bytes() == content


@pytest.mark.live
@each_release
def test_an_open_study_gets_new_results_and_keeps_the_old(release, tmp_path):
    def is_current():
        progress = api.get("studies/1/progress/").json()
        assert not (progress["is_current"] and progress["fit"]["versions"] == old["versions"])
        return progress["is_current"]

    [old] = rows((release / "fits.csv").read_bytes())
    server = Server(tmp_path, INTRICACY_SETTLE_SECONDS="0")
    unpack(release, server.data_dir, "open")
    with server, researcher_api(server) as api:
        wait_for(is_current, 120)
        kept = {key: api.get(path).content for key, path in kept_files(api).items()}
        fits = rows(api.get("studies/1/exports/fits.csv").content)
    model, images = ((release / name).read_bytes() for name in ("model.json", "images.csv"))
    assert json.loads(kept["model.json", release.name]) == json.loads(model)
    assert holds(rows(kept["images.csv", release.name]), rows(images))
    assert [fit["release"] for fit in fits] == [release.name, version("intricacy")]


@each_release
def test_a_model_file_predicts_what_it_predicted_then(release):
    images = [file for name, file in stored_files(release).items() if "/stimuli/" in name]
    now = [intricacy.predict(io.BytesIO(image), release / "model.json") for image in images]
    then = [float(row["prediction"]) for row in rows((release / "images.csv").read_bytes())]
    assert sorted(now) == pytest.approx(sorted(then), abs=1e-3)
