"""The manual's pages, for the tests that run their examples."""

import re

from tests.conftest import CHECKOUT


def page(path):
    return (CHECKOUT / path).read_text("utf-8")


def examples(path, language):
    return re.findall(rf"```{language}\n(.*?)```", page(path), re.DOTALL)


def example(path, language, holding):
    """The one example on the page that holds this text."""
    [found] = [text for text in examples(path, language) if holding in text]
    return found
