import re
import shutil

from tests.manual import example, page

PAGE = "docs/models.md"


def test_the_examples_run(run, discs):
    for source, folder, table in (("train", "images", "scores"), ("test", "new", "new-scores")):
        shutil.copytree(discs / source, folder)
        shutil.copy(discs / f"{source}.csv", f"{table}.csv")
    shutil.copy(discs / "test/10.png", "photo.png")

    commands = re.findall(r"^intricacy (.*)", page(PAGE), re.MULTILINE)
    assert [run(*command.split())[0] for command in commands] == [0] * 5

    names = {}
    exec(example(PAGE, "python", "import intricacy"), names)
    assert 0 < names["complexity"] < 100
    assert names["comparison"].contenders[0].cv == names["fitted"].cv
