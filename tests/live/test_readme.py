"""The README's examples, as a newcomer types them."""

import shlex
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.conftest import CHECKOUT
from tests.live.server import INTRICACY, Server
from tests.manual import example
from tests.pictures import picture

pytestmark = pytest.mark.live


def commands(holding):
    lines = example("README.md", "sh", holding).splitlines()
    return [shlex.split(line, comments=True) for line in lines]


def test_the_two_commands(tmp_path):
    if Path(sys.prefix) != CHECKOUT / ".venv":
        pytest.skip("./run would set up another environment than the one under test")
    (run, demo), test = commands("./run demo")
    # A folder as people name them, with characters that mean something in a URL, and one
    # that is not in the code page in which Windows writes a log.
    folder = tmp_path / "Mes études 猫 #1, 100%?"
    folder.mkdir()
    with Server(folder, demo, launcher=CHECKOUT / run, PYTHONIOENCODING="cp1252") as server:
        assert httpx.get(server.sign_in_link, timeout=60).headers["Location"] == "/admin/"
        assert httpx.get(f"{server.url}/health/broker/", timeout=60).is_success
        assert "Take part in Demo" in server.output
        assert str(folder) in server.output
    assert [path.name for path in tmp_path.iterdir()] == [folder.name]

    ran = subprocess.run([*test, "tests/test_manual.py"], cwd=CHECKOUT, capture_output=True)
    assert (ran.returncode, b" passed" in ran.stdout) == (0, True), ran.stderr


def test_the_commands_without_a_server(tmp_path):
    (tmp_path / "images").mkdir()
    ratings = ["participant,image,rating"]
    for image in range(16):
        (tmp_path / "images" / f"{image}.png").write_bytes(picture(image))
        ratings += [f"p{p},{image},{5 * image + image * p % 7}" for p in range(4)]
    (tmp_path / "ratings.csv").write_text("\n".join(ratings))

    expected = {"fit": "edge_density", "report": "Methods"}
    for _, *arguments in commands("intricacy measure"):
        done = subprocess.run([INTRICACY, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        output = (tmp_path / arguments[-1]).read_text("utf-8") if "-o" in arguments else done.stdout
        assert expected.get(arguments[0], "\n15") in output
