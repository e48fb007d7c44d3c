"""The data directory: the database, the images and the secret key of one installation."""

import os
import secrets
from pathlib import Path

VARIABLE = "INTRICACY_DATA_DIR"
DEFAULT = Path("intricacy-data")


def open_data_dir() -> Path:
    """Return the directory, created if need be and readable by its owner alone."""
    folder = Path(os.environ.get(VARIABLE) or DEFAULT).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret_key(folder: Path) -> str:
    """Return this installation's secret key, generated on first use."""
    path = folder / "secret-key"
    if not path.exists() or not path.stat().st_size:  # empty, if the first start was cut short
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50), encoding="ascii")
    return path.read_text(encoding="ascii")
