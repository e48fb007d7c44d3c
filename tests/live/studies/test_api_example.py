import csv
import re
import subprocess
from types import SimpleNamespace

import pytest

from tests import manual
from tests.live.server import INTRICACY
from tests.pictures import picture

PAGE = "docs/api.md"


@pytest.mark.live
def test_the_example_in_the_docs(server, tmp_path, monkeypatch, capsys):
    opening, watching = manual.examples(PAGE, "python")
    [command] = re.findall(r"`intricacy (simulate LINK[^`]*)`", manual.page(PAGE))
    for folder, seeds in {"images": range(16), "practice": range(100, 107)}.items():
        (tmp_path / folder).mkdir()
        for seed in seeds:
            (tmp_path / folder / f"{seed}.png").write_bytes(picture(seed))
    (tmp_path / "images" / "notes.txt").write_text("Not an image.")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INTRICACY_TOKEN", server.api_token())
    monkeypatch.setenv("INTRICACY_URL", server.url)

    script = {}
    exec(opening, script)
    subprocess.run(
        [INTRICACY, *command.replace("LINK", script["study"]["link"]).split()], check=True
    )
    waits = iter(range(120))  # the example would wait for ever
    sleep = script["time"].sleep
    script["time"] = SimpleNamespace(sleep=lambda seconds: (next(waits), sleep(seconds)))
    exec(watching, script)
    script["api"].close()

    printed = capsys.readouterr().out
    assert "Not added: notes.txt" in printed
    assert "cross-validated" in printed
    assert len(re.findall(r"^\d+\.png -?\d", printed, re.MULTILINE)) == 16
    with (tmp_path / "ratings.csv").open(encoding="utf-8-sig") as file:
        assert sum(row["trial_type"] == "main" for row in csv.DictReader(file)) == 4 * 16
