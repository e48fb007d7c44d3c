"""Predict the complexity of images that nobody has rated."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from intricacy.errors import InputError
from intricacy.images import NO_CHOICES, ImageSource, Reading
from intricacy.measures import Picture, save_maps
from intricacy.models.catalogue import ModelSource, load_model
from intricacy.models.maps import draw_map
from intricacy.models.model import Model, check_relative_set
from intricacy.models.sizes import size_notes
from intricacy.models.sources import Needs, read_images, size_of
from intricacy.tables import Warn


@dataclass(frozen=True)
class Prediction:
    image: str
    complexity: float
    interval: tuple[float, float] | None


def predict(
    image: ImageSource, model: Model | ModelSource = "general", reading: Reading = NO_CHOICES
) -> float:
    """How complex a path, binary file, Pillow image or RGB array will look to people.

    `general` and `general-deep` answer from 0 to 100. A model from `fit`, or its file, answers on
    the scale of its scores.
    """
    model = model if isinstance(model, Model) else load_model(model)
    needs = Needs.to_predict(model)
    picture = Picture(image, needs.image_limit, reading=reading)
    return float(model.predict(needs.describe("The image", picture))[0])


def predict_files(
    files: Mapping[str, Path],
    model: Model,
    warn: Warn,
    maps: Path | None = None,
    reading: Reading = NO_CHOICES,
) -> Iterator[Prediction]:
    """Predict what `find_images` found, and draw each image's map into the folder `maps`."""
    needs = Needs.to_predict(model, reading)
    sizes: dict[str, tuple[int, int]] = {}

    def job(name: str, picture: Picture) -> Prediction:
        value = float(model.predict(needs.describe(name, picture))[0])
        sizes[name] = size_of(picture)
        if maps:
            save_maps({"complexity": draw_map(model, picture.pixels)}, maps, name)
        return Prediction(name, value, model.interval(value))

    if model.relative:
        if maps:
            raise InputError("The paper's models only compare whole images, so they draw no maps.")
        check_relative_set(len(files))
        inputs = read_images(files, needs, warn)
        sizes.update(zip(inputs.names, inputs.sizes or (), strict=True))
        for name, value in zip(inputs.names, model.predict(inputs).tolist(), strict=True):
            yield Prediction(name, value, None)
    else:
        yield from needs.map(job, files, warn)
    if model.embedding is None:  # A deep model sees every image at one size.
        for note in size_notes(list(sizes), list(sizes.values())):
            warn(note)
