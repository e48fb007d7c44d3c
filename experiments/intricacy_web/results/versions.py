"""The versions of the science, which every stored result names. See also `upgrades`."""

from functools import cache
from importlib.metadata import version

from django.db.models import F, Q

from intricacy import versions
from intricacy.measures import MEASURES


@cache
def release() -> str:
    return version("intricacy")


def measures_version() -> str:
    numbers = {name: measure.version for name, measure in MEASURES.items()}
    numbers |= {"features": versions.FEATURES_VERSION, "fingerprint": versions.FINGERPRINT_VERSION}
    return " ".join(f"{name}={number}" for name, number in numbers.items())


def embedding_version() -> str:
    return f"embedding={versions.EMBEDDING_VERSION}"


def is_measured() -> Q:
    """Selects the stimuli whose stored measures are of these versions and of their own pixels."""
    return Q(measurement__version=measures_version(), measurement__pixels=F("fingerprint"))


def is_embedded() -> Q:
    return Q(embedding__version=embedding_version(), embedding__pixels=F("fingerprint"))


def analysis_version() -> str:
    return (
        f"scoring={versions.SCORING_VERSION} fitting={versions.FIT_VERSION} "
        f"{measures_version()} {embedding_version()}"
    )
