import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from intricacy_web.participation.models import Answer, Exclusion
from intricacy_web.results import read
from intricacy_web.results.exclusions import set_excluded
from intricacy_web.results.funnel import Funnel, funnel
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.models import Role
from tests.factories import make_study, make_visit
from tests.web.results.studies import rated_study


@pytest.fixture
def study(researcher):
    return rated_study(researcher, images=6)


@pytest.fixture
def url(study):
    return reverse("results:participants", args=[study.pk])


def test_the_funnel_counts_everyone_once():
    study = make_study()
    long_ago = timezone.now() - timedelta(minutes=31)
    for fields in [
        *[{"last_seen_at": long_ago}] * 3,
        {"is_excluded": True},
        {"kind": "preview"},
        {"kind": "imported", "is_excluded": True},
        *[{"status": "under_way"}] * 2,
        {"status": "under_way", "last_seen_at": long_ago},
        *[{"status": status} for status in ["screened_out", "withdrawn", "failed_attention"]],
    ]:
        make_visit(study, **fields)
    assert funnel(study) == Funnel(
        consented=10,
        screened_out=1,
        under_way=2,
        left=1,
        failed_attention=1,
        withdrawn=1,
        finished=4,
        imported=1,
        excluded=2,
    )


def test_flags_and_the_reason_for_leaving_someone_out_are_shown(signed_in, study, url):
    flat = make_visit(study, [50] * 6)
    hurried = study.visits.earliest("pk")
    hurried.trials.update(response_ms=200)
    do_all_work()
    page = signed_in.get(url, {"show": "flagged"})
    assert list(page.context["page"]) == [flat, hurried]
    assert "Not scored: gave every image the same rating" in page.text
    assert '<span class="badge warning">Hurried' in page.text
    assert read.scoring(study).participants == 3


def test_excluding_and_restoring_are_logged_and_rescored(signed_in, researcher, study, url):
    chosen = list(study.visits.values_list("pk", flat=True)[:2])
    for decision, remaining in [("exclude", 1), ("exclude", 1), ("restore", 3)]:
        fields = {"visit": chosen, "decision": decision, "reason": "<i>Too fast"}
        page = signed_in.post(url, fields, follow=True)
        do_all_work()
        assert read.scoring(study).participants == remaining
    log = Exclusion.objects.order_by("pk").values_list("excluded", "reason", "by")
    assert list(log) == [
        (state, "<i>Too fast", researcher.pk) for state in [True] * 2 + [False] * 2
    ]
    assert page.text.count("&lt;i&gt;Too fast") == 4


@pytest.mark.parametrize("fault", ["blank", "long", "nul", "stranger", "unfinished", "viewer"])
def test_a_faulty_decision_changes_nothing(signed_in, study, url, fault):
    visit = study.visits.earliest("pk")
    reason = {"blank": "  ", "long": "x" * 501, "nul": "a\0"}.get(fault, "Too fast")
    if fault == "stranger":
        visit = make_visit(make_study())
    if fault == "unfinished":
        visit = make_visit(study, status="under_way")
    if fault == "viewer":
        study.memberships.update(role=Role.VIEWER)
    page = signed_in.post(url, {"visit": visit.pk, "decision": "exclude", "reason": reason})
    reply = signed_in.post(
        reverse("api:exclusion", args=[study.pk, visit.pk]),
        {"excluded": True, "reason": reason},
        content_type="application/json",
    )
    assert page.status_code == (403 if fault == "viewer" else 200)
    assert reply.status_code == {"stranger": 404, "unfinished": 409, "viewer": 403}.get(fault, 400)
    visit.refresh_from_db()
    assert not visit.is_excluded
    assert not Exclusion.objects.exists()


def test_a_script_can_list_and_exclude(signed_in, researcher, study):
    do_all_work()
    person = signed_in.get(reverse("api:participants", args=[study.pk])).json()["results"][0]
    assert person["quality"]["agreement"] > 0.8
    url = reverse("api:exclusion", args=[study.pk, person["id"]])
    assert signed_in.post(url, {"reason": "Pilot"}).status_code == 415
    decision = {"excluded": True, "reason": "Pilot"}
    assert signed_in.post(url, decision, "application/json").json()["is_excluded"]
    assert not read.is_current(study)
    [entry] = signed_in.get(url).json()["results"]
    assert (entry["reason"], entry["by"]) == ("Pilot", researcher.username)


def test_only_editors_see_an_outside_id(signed_in, study):
    visit = make_visit(study, outside_id="5f3c0ffee")
    Answer.objects.create(visit=visit, position=1, question="Why?", text="<script>x</script>")
    url = reverse("results:participant", args=[study.pk, visit.pk])
    page = signed_in.get(url).text
    assert "5f3c0ffee" in page
    assert "&lt;script&gt;x" in page
    study.memberships.update(role=Role.VIEWER)
    assert "5f3c0ffee" not in signed_in.get(url).text


@pytest.mark.parametrize("visit", ["9" * 30, "-" + "9" * 30, "x", "\0"])
def test_an_impossible_participant_is_refused(signed_in, url, visit):
    reply = signed_in.post(url, {"visit": visit, "decision": "exclude", "reason": "Why"})
    assert reply.status_code == 200
    assert not Exclusion.objects.exists()


def test_the_screened_out_are_not_listed(signed_in, study, url):
    visit = make_visit(study, status="screened_out")
    for path in [url, reverse("api:participants", args=[study.pk])]:
        assert visit.label not in signed_in.get(path).text
    assert signed_in.get(f"{url}{visit.pk}/").status_code == 404


def test_a_reason_reaches_only_an_editor_who_asks_for_outside_ids(
    signed_in, researcher, study, url
):
    visit = study.visits.earliest("pk")
    set_excluded(study, [visit.pk], True, "Same person as 5f3c0ffee", researcher)
    do_all_work()

    def shows_it(path, **query):
        content = signed_in.get(path, query).getvalue()
        if content.startswith(b"PK"):
            archive = ZipFile(io.BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        return b"5f3c0ffee" in content

    pages = [url, f"{url}{visit.pk}/", reverse("api:exclusion", args=[study.pk, visit.pk])]
    names = ["participants.csv", "workbook.xlsx", "workbook.xls", "archive.zip"]
    files = [reverse("api:export", args=[study.pk, name]) for name in names]
    assert all(map(shows_it, pages))
    assert all(shows_it(file, outside_ids="true") for file in files)
    assert not any(map(shows_it, files))
    study.memberships.update(role=Role.VIEWER)
    assert not any(map(shows_it, pages + files))
    assert signed_in.get(pages[2]).json()["results"][0]["excluded"]
