import re
import shlex
import shutil

import typer
from typer.testing import CliRunner

from intricacy.cli import build_app
from tests.manual import examples, page
from tests.pictures import picture

PAGE = "docs/cli.md"


def test_the_examples_run_in_order(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path, dirs_exist_ok=True))
    (tmp_path / "other").mkdir()
    for index in range(6):
        (tmp_path / "other" / f"{index:02}.png").write_bytes(picture(100 + index))
    (tmp_path / "other.csv").write_text(
        "image,score\n" + "".join(f"{i:02},{i}\n" for i in range(6))
    )

    for line in "".join(examples(PAGE, "sh")).splitlines():
        result = CliRunner().invoke(build_app(), shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, line
    exec("\n".join(examples(PAGE, "python")), {})

    written = [
        "predictions.csv",
        "report-figures/figure-1-stimuli.pdf",
        "ridge.json",
        "scatter.pdf",
    ]
    assert all((tmp_path / name).stat().st_size for name in written)


def test_each_command_has_exactly_its_options():
    for name, command in typer.main.get_command(build_app()).commands.items():
        described = re.search(rf"^## {name}\n(.*?)^## ", page(PAGE), re.DOTALL | re.MULTILINE)[1]
        options = {parameter.opts[0] for parameter in command.params} - {"--output"}
        assert set(re.findall(r"--[a-z][a-z-]*", described)) == {o for o in options if o[0] == "-"}
