import io

import numpy as np
import pytest
import skimage.data
from PIL import Image, ImageOps

from intricacy.images import load_image
from intricacy.models import load_model, perceptual_fingerprint
from intricacy.models.fingerprints import copies_among, seen_before


def fingerprint(image):
    return perceptual_fingerprint(load_image(image))


def saved_again(image, zoom, quality):
    file = io.BytesIO()
    size = [round(side * zoom) for side in image.size]
    image.convert("RGB").resize(size).save(file, "JPEG", quality=quality)
    return file


@pytest.mark.parametrize(("zoom", "quality"), [(1, 95), (0.3, 40), (1.7, 75)])
def test_a_resized_and_recompressed_copy_is_recognised(draw, zoom, quality):
    photographs = (skimage.data.chelsea(), skimage.data.grass(), skimage.data.moon())
    images = [*map(Image.fromarray, photographs), draw(1, side=400)]
    known = [fingerprint(image) for image in images]
    copies = [fingerprint(saved_again(image, zoom, quality)) for image in images]
    assert [seen_before(copies, [one]).tolist() for one in known] == np.eye(4, dtype=bool).tolist()


def cropped(image, *shares):
    return image.crop(tuple(np.multiply(shares, image.size * 2).round()))


@pytest.mark.parametrize(
    "change",
    [
        ImageOps.mirror,
        ImageOps.flip,
        lambda image: image.rotate(90, expand=True),
        lambda image: cropped(image, 0.1, 0.1, 0.9, 0.9),
        lambda image: cropped(image, 0, 0.13, 0.87, 1),
        lambda image: ImageOps.mirror(cropped(image, 0.15, 0, 0.85, 1)),
    ],
)
def test_a_mirrored_turned_or_cropped_copy_is_recognised_either_way_round(draw, change):
    photographs = (skimage.data.chelsea(), skimage.data.astronaut(), skimage.data.coffee())
    images = [*map(Image.fromarray, photographs), draw(30, side=400)]
    known = [fingerprint(image) for image in images]
    copies = [fingerprint(saved_again(change(image), 0.7, 80)) for image in images]
    each_its_own = np.eye(4, dtype=bool).tolist()
    assert [seen_before(copies, [one]).tolist() for one in known] == each_its_own
    assert [seen_before(known, [one]).tolist() for one in copies] == each_its_own
    pairs = copies_among((*known, *copies)).T
    assert {tuple(sorted(pair)) for pair in pairs} == {(0, 4), (1, 5), (2, 6), (3, 7)}


def test_aligned_faces_are_not_confused():
    faces = (skimage.data.lfw_subset()[:100] * 255).astype(np.uint8)
    assert copies_among(tuple(map(perceptual_fingerprint, faces))).size == 0


def test_fine_textures_of_one_brightness_are_not_confused():
    noise = np.random.default_rng(0).integers(96, 160, (6, 600, 600, 3), np.uint8)
    assert copies_among(tuple(map(perceptual_fingerprint, noise))).size == 0


def test_similar_pictures_are_not_confused(draw):
    first, second = ([fingerprint(draw(n, seed)) for n in range(1, 60)] for seed in (0, 1))
    assert not seen_before(first, second).any()


@pytest.mark.parametrize("name", ["general", "general-deep"])
def test_the_pretrained_models_know_their_training_images(shared_data, name):
    copies = []
    for folder in sorted(shared_data.glob("savoias/*/images")):
        with Image.open(min(folder.iterdir())) as image:
            copies.append(fingerprint(saved_again(image, 0.5, 70)))
            copies.append(fingerprint(ImageOps.mirror(cropped(image, 0.05, 0.1, 0.95, 1))))
    others = [fingerprint(file) for file in shared_data.glob("patterns/set1/images/*")]
    known = load_model(name).fingerprints
    assert seen_before(copies, known).tolist() == [True] * 12
    assert not seen_before(others, known).any()


@pytest.mark.parametrize("change", [np.asarray, np.fliplr])
def test_a_copy_is_found_among_fainter_and_brighter_versions_of_its_picture(change):
    middle = skimage.data.camera() / 2 - 64
    levels = [(gain, level) for gain in (0.2, 0.4, 0.7, 1) for level in (70, 100, 130, 160, 190)]
    versions = [(gain * middle + level).astype(np.uint8) for gain, level in levels]
    copies = [perceptual_fingerprint(change(version)) for version in versions]
    assert seen_before(copies, list(map(perceptual_fingerprint, versions))).all()


def test_many_copies_of_a_picture_do_not_hide_the_copies_of_its_crop():
    whole = Image.fromarray(skimage.data.chelsea())
    images = [whole] * 6 + [cropped(whole, 0.1, 0.1, 0.9, 0.9)] * 6
    first, second = copies_among(tuple(map(fingerprint, images)))
    assert ((first < 6) != (second < 6)).any()
