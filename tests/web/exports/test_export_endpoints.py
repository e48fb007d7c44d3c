import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from intricacy.tables import workbooks
from intricacy_web.exports.downloads import FILES
from intricacy_web.studies.api_tokens import issue_token
from intricacy_web.studies.models import Membership, Role
from tests.factories import make_researcher, make_study, make_visit

ROUTES = ["exports:download", "api:export"]


def url(route, study, file="ratings.csv"):
    return reverse(route, args=[study.pk, file])


def test_the_page_offers_every_file_and_an_empty_study_has_them_all(signed_in, study, fetch):
    page = signed_in.get(reverse("exports:index", args=[study.pk])).text
    for file in FILES:
        assert url("exports:download", study, file) in page
        assert fetch(file)


def test_a_token_gets_the_same_file_as_the_admin(study, researcher, fetch):
    make_visit(study, [1, 2, 3], outside_id="x")
    headers = {
        "Authorization": f"Token {issue_token(researcher)}",
        "Accept": "text/csv",
    }
    response = Client().get(url("api:export", study), {"outside_ids": "true"}, headers=headers)
    assert response.getvalue() == fetch("ratings.csv", outside_ids="true")
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    assert "no-store" in response["Cache-Control"]


def test_the_file_is_named_after_the_study(signed_in, researcher):
    study = make_study(researcher, name='Città "1"/2\r\n', is_simulated=True)
    assert signed_in.get(url("api:export", study))["Content-Disposition"] == (
        "attachment; filename*=utf-8''citt%C3%A0-12-simulated-ratings.csv"
    )


def test_results_that_are_behind_are_named_provisional(signed_in, study):
    make_visit(study, [1, 2, 3])
    files = ["images.csv", "fits.xls", "workbook.xlsx", "ratings.csv"]
    responses = [signed_in.get(url("api:export", study, file)) for file in files]
    assert all(response.getvalue() for response in responses)
    assert ["-provisional." in r["Content-Disposition"] for r in responses] == [True] * 3 + [False]


@pytest.mark.parametrize("route", ROUTES)
def test_who_may_download(client, study, route):
    assert client.get(url(route, study)).status_code in (302, 401)
    client.force_login(other := make_researcher())
    assert client.get(url(route, study)).status_code == 404
    Membership.objects.create(study=study, user=other, role=Role.VIEWER)
    assert client.get(url(route, study)).status_code == 200
    assert client.get(url(route, study), {"outside_ids": "true"}).status_code == 403
    assert client.get(url(route, study, "secrets.csv")).status_code == 404


def test_a_bad_option_is_refused(signed_in, study):
    assert signed_in.get(url("api:export", study), {"previews": "perhaps"}).status_code == 400


@pytest.mark.parametrize("file", ["ratings.xls", "workbook.xls"])
def test_a_table_too_long_is_refused_with_the_alternative(signed_in, study, monkeypatch, file):
    monkeypatch.setitem(workbooks.MOST_ROWS, "xls", 2)
    make_visit(study, [1, 2, 3])
    refusal = signed_in.get(url("api:export", study, file))
    assert refusal.status_code == 409
    assert refusal.json()["detail"].startswith("Ratings: ")
    page = signed_in.get(url("exports:download", study, file), follow=True)
    assert "Use XLSX or CSV instead" in page.text


def test_the_number_of_queries_does_not_grow(study, fetch):
    counts = []
    for _ in range(2):
        for _ in range(3):
            make_visit(study, [1, 2, 3])
        with CaptureQueriesContext(connection) as queries:
            fetch("workbook.xlsx")
        counts.append(len(queries))
    assert counts[0] == counts[1]
