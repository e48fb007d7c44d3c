"""A download is of one moment. Another connection changes the data while it is being made."""

import io
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pandas as pd
import pytest
from django.db import connection, transaction
from django.urls import reverse

from intricacy_web.exports import codebook, columns
from intricacy_web.participation.ending import withdraw
from intricacy_web.participation.models import Answer
from intricacy_web.results.exclusions import set_excluded
from intricacy_web.results.worker import do_all_work
from tests.factories import make_visit

pytestmark = pytest.mark.django_db(transaction=True)


def elsewhere(change):
    """It would wait for ever, and time out, if the download held up writers."""

    def commit():
        try:
            with transaction.atomic():
                change()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other:
        other.submit(commit).result(20)


@pytest.fixture
def people(study):
    visits = [make_visit(study, [1, 5, 9 + n], outside_id=f"outside{n}") for n in range(5)]
    for visit in visits:
        Answer.objects.create(visit=visit, position=1, text="Edges")
    do_all_work()
    return visits


@pytest.fixture
def after_the_ratings(monkeypatch):
    def arrange(changes):
        contents = codebook.contents

        def interrupted(study, name, options):
            header, rows = contents(study, name, options)

            def then_change():
                yield from rows
                if name == "ratings" and changes:
                    elsewhere(changes.pop())

            return header, then_change()

        monkeypatch.setattr(codebook, "contents", interrupted)

    return arrange


def tables_of(file, content):
    names = ("ratings", "participants", "answers")
    if file.endswith("zip"):
        archive = ZipFile(io.BytesIO(content))
        paths = [next(p for p in archive.namelist() if f"-{n}_data" in p) for n in names]
        return [pd.read_csv(archive.open(path)) for path in paths]
    return [pd.read_excel(io.BytesIO(content), name, engine="openpyxl") for name in names]


@pytest.mark.parametrize("file", ["workbook.xlsx", "archive.zip"])
def test_an_exclusion_meanwhile_is_in_no_table(
    study, researcher, people, fetch, after_the_ratings, file
):
    after_the_ratings([lambda: set_excluded(study, [people[0].pk], True, "Why", researcher)])
    for table in tables_of(file, fetch(file)):
        assert table.included.all()
    assert study.visits.filter(is_excluded=True).exists()


def test_a_withdrawal_meanwhile_is_in_every_table(people, fetch, after_the_ratings):
    after_the_ratings([lambda: withdraw(people[0])])
    for table in tables_of("xlsx", fetch("workbook.xlsx", outside_ids="true")):
        assert set(table.outside_id.dropna()) == {f"outside{n}" for n in range(1, 5)}


def test_withdrawals_that_never_stop_are_said_to(signed_in, study, people, after_the_ratings):
    after_the_ratings([lambda visit=visit: withdraw(visit) for visit in people])
    reply = signed_in.get(reverse("api:export", args=[study.pk, "ratings.csv"]))
    assert (reply.status_code, "Try again" in reply.json()["detail"]) == (409, True)


@pytest.mark.parametrize("file", ["ratings.csv", "workbook.xls", "archive.zip"])
def test_nothing_is_read_from_the_database_while_a_file_is_sent(
    signed_in, study, people, monkeypatch, django_assert_num_queries, file
):
    monkeypatch.setattr(columns, "ROWS_AT_ONCE", 2)
    reply = signed_in.get(reverse("api:export", args=[study.pk, file]))
    assert not connection.in_atomic_block
    with django_assert_num_queries(0):
        assert reply.getvalue()
