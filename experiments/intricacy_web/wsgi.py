"""The application for `manage.py runserver`, and for a web server other than `intricacy serve`."""

import os

import django
from django.db import connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "intricacy_web.settings")
django.setup(set_prefix=False)

from intricacy_web.operations import key_check, occupancy, schema  # noqa: E402
from intricacy_web.operations.gateway import Handler  # noqa: E402

occupancy.occupy()
schema.require_database()
key_check.settle_key()
connections.close_all()

application = Handler()
