"""The real settings, on a data directory of their own. DATABASE_URL chooses the database."""

import atexit
import os
import shutil
import tempfile
from unittest import mock

_data_dir = tempfile.mkdtemp(prefix="intricacy-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
with mock.patch.dict(os.environ, INTRICACY_DATA_DIR=_data_dir):
    from intricacy_web.settings import *  # noqa: F403
    from intricacy_web.settings import DATA_DIR, DATABASES, MEDIA_ROOT

if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # A file, as in real use: an in-memory database locks differently between threads.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
MEDIA_ROOT.mkdir()
(MEDIA_ROOT / "participant-key").write_text("for tests only")  # as the server's first start does
DATABASES["default"]["CONN_MAX_AGE"] = 0
CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client lists all the static files anew.
WHITENOISE_AUTOREFRESH = True
