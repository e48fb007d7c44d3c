"""What a small frozen vision model, DINOv2, sees in an image. It needs the extra `deep`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from intricacy.errors import InputError
from intricacy.images import Pixels
from intricacy.models.records import Floats

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FOLDER_VARIABLE = "INTRICACY_BACKBONE"
# What the extra holds. Asking pip for Intricacy by name could fetch someone else's package.
DEEP_INSTALL = 'pip install "torch>=2.7" "transformers>=5.27,<6"'
# The sum of its last layer's gains, which tells these weights from any others in a folder.
CHECKSUM = 1138.17386

BLOCKS = (2, 4, 6, 8, 10, 12)
CHANNELS = 384
EMBEDDING_SIZE = 3 * len(BLOCKS) * CHANNELS
PATCHES = 256
PATCH_SIDE = 14
# ImageNet's channel statistics, with which the model was trained.
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
SD = np.array([0.229, 0.224, 0.225], np.float32)

_loading = Lock()


def deep_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def embed(pixels: Pixels) -> NDArray[np.float32]:
    """Each block's class token, then the mean of its patch tokens, then their SD."""
    classes, patches = _tokens(pixels)
    return np.array([classes, patches.mean(axis=(1, 2)), patches.std(axis=(1, 2))]).ravel()


def patch_shares(pixels: Pixels, weights: Floats) -> Floats:
    """A grid whose mean is the weighted embedding, less the class tokens, which have no place."""
    _, patches = _tokens(pixels)
    _, of_mean, of_sd = weights.reshape(3, len(BLOCKS), 1, 1, CHANNELS)
    mean, sd = patches.mean(axis=(1, 2), keepdims=True), patches.std(axis=(1, 2), keepdims=True)
    spread = (patches - mean) ** 2 / np.maximum(sd, 1e-6)
    return np.asarray((of_mean * patches + of_sd * spread).sum(axis=(0, 3)))


@contextmanager
def one_thread_each() -> Iterator[None]:
    """For embedding on many threads, which beats spreading each small image over the cores."""
    _backbone()
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _tokens(pixels: Pixels) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The class tokens (blocks x channels) and patch tokens (blocks x rows x columns x channels).

    The whole image is resized, keeping its shape: a crop would hide part of what people rated.
    """
    network = _backbone()
    import torch

    height, width, _ = pixels.shape
    rows = int(np.clip(round((PATCHES * height / width) ** 0.5), 1, PATCHES))
    columns = int(np.clip(round((PATCHES * width / height) ** 0.5), 1, PATCHES))
    size = (columns * PATCH_SIDE, rows * PATCH_SIDE)
    small = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC), np.float32)
    batch = torch.from_numpy((small / 255 - MEAN) / SD).permute(2, 0, 1)[None]
    with torch.inference_mode():
        states = network(batch.to(network.device), output_hidden_states=True).hidden_states
        chosen = torch.cat([states[block] for block in BLOCKS])
        patches = torch.nn.functional.layer_norm(chosen[:, 1:], chosen.shape[-1:])
    return chosen[:, 0].cpu().numpy(), patches.reshape(len(BLOCKS), rows, columns, -1).cpu().numpy()


def _backbone() -> Any:
    with _loading:
        return _load(os.environ.get(FOLDER_VARIABLE))


@cache
def _load(folder: str | None) -> Any:
    if not deep_installed():
        raise InputError(f"The deep models need PyTorch: {DEEP_INSTALL}")
    if folder and not Path(folder, "config.json").is_file():
        raise InputError(f"{FOLDER_VARIABLE} names {folder}, which has no config.json.")
    import torch
    from transformers import Dinov2Model
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        network = Dinov2Model.from_pretrained(folder or REPOSITORY, revision=REVISION)
    except OSError as error:
        raise InputError(
            f"Cannot load {folder or REPOSITORY}. With no access to the Hugging Face hub, set "
            f"{FOLDER_VARIABLE} to a folder with the files of {REPOSITORY}. ({error})"
        ) from error
    if abs(network.layernorm.weight.sum().item() - CHECKSUM) > 0.01:
        raise InputError(f"{folder} holds another model than {REPOSITORY}.")
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if not accelerator and torch.backends.mkldnn.is_available():
        for layer in network.modules():
            if isinstance(layer, torch.nn.Linear):
                _hasten(layer)
    return network.to(accelerator or "cpu").eval()


def _hasten(layer: Any) -> None:
    """Matrix products are most of the work. Hand them to oneDNN, by the type of their input."""
    if _processor_has("avx512bf16"):
        # Sums and all other steps keep 32 bits, so predictions move by about a thousandth of
        # their scale.
        layer.bfloat16()
        layer.register_forward_pre_hook(lambda _, given: given[0].bfloat16())
        layer.register_forward_hook(lambda _, __, result: result.float())
    elif _processor_has("avx2"):  # On AMD processors, PyTorch's default takes twice as long.
        layer.register_forward_pre_hook(lambda _, given: given[0].to_mkldnn())
        layer.register_forward_hook(lambda _, __, result: result.to_dense())


def _processor_has(feature: str) -> bool:
    from llvmlite.binding import get_host_cpu_features  # type: ignore[import-untyped]

    return bool(get_host_cpu_features().get(feature))
