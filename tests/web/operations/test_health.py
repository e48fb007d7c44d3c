from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from intricacy_web.results.models import Heartbeat


def test_a_silent_worker_makes_the_installation_unhealthy(client):
    Heartbeat.objects.create(at=timezone.now())
    assert client.get("/health/").status_code == 200

    Heartbeat.objects.update(at=timezone.now() - timedelta(minutes=5))
    reply = client.get("/health/")
    assert reply.status_code == 503
    assert reply.json() == {"database": "ok", "storage": "ok", "broker": "ok", "worker": "down"}
    assert client.get("/health/database/").status_code == 200
    assert client.get("/health/other/").status_code == 404


def test_a_database_that_takes_no_writes_is_down(client):
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor, transaction.atomic():
        cursor.execute("PRAGMA query_only = ON" if is_sqlite else "SET TRANSACTION READ ONLY")
        reply = client.get("/health/database/")
        transaction.set_rollback(True)
    if is_sqlite:
        connection.cursor().execute("PRAGMA query_only = OFF")
    assert (reply.status_code, reply.json()) == (503, {"database": "down"})


def test_a_storage_that_is_not_mounted_is_down(client, settings, tmp_path):
    assert client.get("/health/storage/").status_code == 200
    settings.MEDIA_ROOT = tmp_path
    assert client.get("/health/storage/").json() == {"storage": "down"}
