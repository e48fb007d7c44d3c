"""What earlier releases stored still opens whole. Each folder here was written by `make.py`."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

import intricacy
from tests.live.researcher import researcher_api
from tests.live.server import Server
from tests.stored.make import TABLES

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
    with zipfile.ZipFile(release / "data-directory.zip") as archive:
        archive.extractall(server.data_dir)


def restore_backup(release, server):
    restored = server.intricacy("restore", release / "backup.zip")
    assert restored.returncode == 0, restored.stderr


@pytest.mark.live
@each_release
@pytest.mark.parametrize("load", [unpack_data_directory, restore_backup])
def test_an_installation_gives_the_exports_that_it_gave_then(release, load, tmp_path):
    server = Server(tmp_path)
    load(release, server)
    with server, researcher_api(server) as api:
        for table in TABLES:
            then = rows((release / f"{table}.csv").read_bytes())
            now = rows(api.get(f"studies/1/exports/{table}.csv").raise_for_status().content)
            # A later release may add columns, and fits.
            assert [{column: row[column] for column in then[0]} for row in now[: len(then)]] == then
        assert api.get("studies/1/model/").status_code == 200
    for name, content in stored_files(release).items():
        assert (server.data_dir / name).read_bytes() == content


@each_release
def test_a_model_file_predicts_what_it_predicted_then(release):
    images = [file for name, file in stored_files(release).items() if "/stimuli/" in name]
    now = [intricacy.predict(io.BytesIO(image), release / "model.json") for image in images]
    then = [float(row["prediction"]) for row in rows((release / "images.csv").read_bytes())]
    assert sorted(now) == pytest.approx(sorted(then), abs=1e-3)
