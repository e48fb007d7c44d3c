"""The versions of the science. Whatever was stored under other versions is computed again."""

from functools import cache
from importlib.metadata import version

from django.db.models import F, Q

from intricacy import models
from intricacy.measures import MEASURES


@cache
def release() -> str:
    return version("intricacy")


def measures_version() -> str:
    versions = {name: measure.version for name, measure in MEASURES.items()}
    versions |= {"features": models.FEATURES_VERSION, "fingerprint": models.FINGERPRINT_VERSION}
    return " ".join(f"{name}={number}" for name, number in versions.items())


def embedding_version() -> str:
    return f"embedding={models.EMBEDDING_VERSION}"


def is_measured() -> Q:
    """Selects the stimuli whose stored measures are of these versions and of their own pixels."""
    return Q(measurement__version=measures_version(), measurement__pixels=F("fingerprint"))


def is_embedded() -> Q:
    return Q(embedding__version=embedding_version(), embedding__pixels=F("fingerprint"))


def analysis_version() -> str:
    from intricacy import scoring

    return (
        f"scoring={scoring.VERSION} fitting={models.FIT_VERSION} "
        f"{measures_version()} {embedding_version()}"
    )
