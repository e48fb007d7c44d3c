"""The manual holds together. Each page's examples are run beside the tests of its subject."""

import re
import tomllib

import pytest

from tests.conftest import CHECKOUT
from tests.manual import page

PAGES = ["README.md", "CHANGELOG.md", *(f"docs/{path.name}" for path in CHECKOUT.glob("docs/*.md"))]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", sorted(PAGES))
def test_each_link_leads_somewhere(name):
    source = CHECKOUT / name
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(name)):
        target = source.parent / file if file else source
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_each_page():
    assert [name for name in PAGES[1:] if f"]({name})" not in page("README.md")] == []


def test_the_version_is_the_same_everywhere():
    version = tomllib.loads(page("pyproject.toml"))["project"]["version"]
    assert re.search(r"^## (.*)", page("CHANGELOG.md"), re.MULTILINE)[1] == version
    assert re.search(r"^version: (.*)", page("CITATION.cff"), re.MULTILINE)[1] == version
