"""Release 0.1.0 stored API tokens as they are. The kept files have none, so one is put in."""

import json
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.live.server import Server

KEY = "401f7ac837da42b97f613d789819ff93537bee6a"


@pytest.mark.live
def test_a_token_in_an_old_backup_works_and_is_in_no_new_one(tmp_path):
    old, new = tmp_path / "old.zip", tmp_path / "new.zip"
    with ZipFile(Path(__file__).parent / "0.1.0/backup.zip") as kept, ZipFile(old, "w") as copy:
        files = {name: kept.read(name) for name in kept.namelist()}
        files["tables/authtoken.token.jsonl"] += f'["{KEY}","2027-01-01T00:00:00Z",1]\n'.encode()
        manifest = json.loads(files["manifest.json"])
        manifest["rows"]["authtoken.token"] = 1
        for name, content in (files | {"manifest.json": json.dumps(manifest)}).items():
            copy.writestr(name, content)
    server = Server(tmp_path)

    server.intricacy("restore", old).check_returncode()

    server.intricacy("backup", new).check_returncode()
    with ZipFile(new) as backup:
        assert not any(KEY.encode() in backup.read(name) for name in backup.namelist())
    with server:
        reply = httpx.get(f"{server.url}/api/studies/", headers={"Authorization": f"Token {KEY}"})
    assert reply.json()["count"] == 1
