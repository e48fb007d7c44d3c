"""Read back the pixels that participants saw."""

import io

from intricacy.errors import InputError
from intricacy.images import AS_LOADED, Pixels, load_image
from intricacy_web.results.jobs import OutageError
from intricacy_web.studies.images.reading import stimulus_png
from intricacy_web.studies.models import Stimulus


def stored_pixels(stimulus: Stimulus) -> Pixels:
    try:
        content = stimulus_png(stimulus)
    except InputError:
        raise
    except Exception as error:  # each kind of storage has its own errors
        raise OutageError(
            f"The image's file could not be read from storage ({type(error).__name__})."
        ) from error
    return load_image(io.BytesIO(content), 0, AS_LOADED)
