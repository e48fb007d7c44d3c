import pytest
from django.db import connection

from intricacy_web.participation.prepared import Prepared
from intricacy_web.studies.models import Study
from tests.factories import make_study

RENAME = "UPDATE studies_study SET name = %s WHERE name = %s"


@pytest.mark.usefixtures("transactional_db")
def test_a_statement_still_runs_when_a_pooler_changes_the_session():
    make_study(name="first")
    rename = Prepared(RENAME)
    assert [rename.rows_changed(["100% 'second'", "first"]) for _ in range(2)] == [1, 0]
    # The session knows it already.
    assert Prepared(RENAME).rows_changed(["third", "100% 'second'"]) == 1
    if connection.vendor == "postgresql":  # The session does not know it.
        with connection.cursor() as cursor:
            cursor.execute("DEALLOCATE ALL")
    assert rename.rows_changed(["fourth", "third"]) == 1
    assert Study.objects.get().name == "fourth"
