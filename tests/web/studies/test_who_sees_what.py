"""Walks the URL configuration, so that a new route is covered without being named here."""

import re

from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from intricacy_web.reports.coding import codebook_of
from intricacy_web.studies.api_tokens import issue_token
from intricacy_web.studies.models import Role, Study
from tests.conftest import CHECKOUT
from tests.factories import make_researcher, make_study
from tests.pictures import picture
from tests.web.results.studies import rated_study
from tests.web.studies.guarded import KEY, SAMPLES, SECRET, guarded_study
from tests.web.studies.walking import routes

METHODS = ["get", "post", "put", "patch", "delete"]
PUBLIC = {"admin:login", "accounts:sign-in", "accounts:invitation", "health", "health-part"}
OPEN_TO_VIEWERS = {("post", "reports:report")}  # asking for a report changes no data
ENDS_THE_WALK = {"admin:logout", "studies:delete"}
ACCESS_TABLES = {
    "django_session",
    "auth_user",
    "authtoken_token",
    "studies_membership",
    "studies_study",
}

ROUTES = list(routes())
PRIVATE = [
    route
    for route in ROUTES
    if route.name == "participation:preview"
    or not (route.name in PUBLIC or route.name.startswith("participation:"))
]
OF_A_STUDY = [route for route in PRIVATE if re.search(r"study_id>|:code>", route.pattern)]


def client_of(user):
    client = Client(HTTP_AUTHORIZATION=f"Token {issue_token(user)}")
    client.force_login(user)
    return client


def ask(client, method, path, **options):
    """Return the response, its body, and the SQL that it took."""
    with CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(path, **options)
        body = response.getvalue()
    return response, body, [query["sql"] for query in queries]


def guarded_rows():
    """Whatever belongs to the guarded study or is one of its rows, in any table."""
    return {
        model: list(model._base_manager.filter(**{field: KEY}).order_by("pk").values())
        for model in apps.get_models()
        for field in ["study_id", "visit_id", "id"]
        if hasattr(model, field)
    }


def test_the_walk_reaches_every_route():
    """If this fails, a new parameter needs a value in SAMPLES."""
    assert len(OF_A_STUDY) > 30
    for route in ROUTES:
        reached = resolve(route.path(KEY, **SAMPLES))
        # Some of the admin's own routes only catch what the others leave.
        assert (
            reached.route.replace("^", "") == route.pattern.replace("^", "")
            or route.name == "admin:None"
        )


def test_only_pages_under_s_are_the_participants():
    assert all(r.pattern.startswith("s/") for r in ROUTES if r.name.startswith("participation:"))


def test_without_signing_in_nothing_is_reachable(client, subtests):
    guarded_study()
    for route in PRIVATE:
        for method in METHODS:
            with subtests.test(f"{method} {route}"):
                response, _, queries = ask(client, method, route.path(KEY, **SAMPLES))
                assert response.status_code == 401 or response.url.startswith("/admin/login/")
                assert not queries


def test_a_stranger_is_turned_away_before_anything_of_the_study_is_read(subtests):
    guarded_study()
    stranger = client_of(make_researcher())
    for route in OF_A_STUDY:
        for method in METHODS:
            with subtests.test(f"{method} {route}"):
                response, body, queries = ask(stranger, method, route.path(KEY, **SAMPLES))
                assert response.status_code in (404, 405)
                assert (
                    set(re.findall(r'(?:FROM|JOIN|INTO|UPDATE) "(\w+)"', str(queries)))
                    <= ACCESS_TABLES
                )
                absent = route.path(KEY, **SAMPLES | {"study_id": 999_999, "code": "absent"})
                assert body == ask(stranger, method, absent)[1]


def test_a_strangers_own_study_is_no_way_into_another(subtests):
    """The other study's keys go into the path, and into each field of any form on any page."""
    user = make_researcher()
    stranger = client_of(user)
    # Some pages act only on a study that has a fit, and others only on one that is unlocked.
    own_studies = [rated_study(user), make_study(user, images=3, state="paused")]
    guarded_study(fitted=True)
    paths = dict.fromkeys(
        route.path(KEY, **SAMPLES | {"study_id": own.pk, "code": own.code})
        for own in own_studies
        for route in PRIVATE
        if route.name not in ENDS_THE_WALK
    )
    sources = [path.read_text("utf-8") for path in (CHECKOUT / "templates").rglob("*.html")]
    pages = {path: ask(stranger, "get", path)[1].decode("latin-1") for path in paths}
    markup = "".join([*sources, *pages.values()])
    fields = dict.fromkeys(
        re.findall(r'<(?:input|select|button)[^>]* name="([\w-]+)"', markup), KEY
    )
    fields |= {"app_label": "auth", "model_name": "user", "field_name": "id", "s": SECRET[:5]}
    before = guarded_rows()
    for path in paths:
        buttons = sorted(set(re.findall(r'name="action" value="(\w+)"', pages[path])))
        requests = [("get", {"data": fields}), ("post", {"data": fields})]
        if path.startswith("/admin/study/"):
            requests += [("post", {"data": fields | {"action": action}}) for action in buttons]
        if f"/{KEY}" in path:
            as_json = {"data": fields, "content_type": "application/json"}
            requests += [(method, as_json) for method in ["put", "patch", "delete"]]
        for method, options in requests:
            with subtests.test(f"{method} {path}"):
                response, body, _ = ask(stranger, method, path, **options)
                assert SECRET.encode() not in body
                assert picture(KEY) not in body
                if path.startswith(("/admin/study/", "/api/")) and f"/{KEY}" in path:
                    assert response.status_code in (404, 405)
    assert guarded_rows() == before
    assert not Study.objects.filter(name__contains=SECRET).exclude(pk=KEY).exists()


def test_a_viewer_reads_and_changes_nothing(subtests):
    user = make_researcher()
    guarded_study(fitted=True).memberships.create(user=user, role=Role.VIEWER)
    viewer, readable = client_of(user), 0
    codebook_of(Study.objects.get())  # otherwise the first reader makes the standard one
    for route in OF_A_STUDY:
        for method in METHODS:
            if (method, route.name) in OPEN_TO_VIEWERS:
                continue
            with subtests.test(f"{method} {route}"):
                response, _, queries = ask(viewer, method, route.path(KEY, **SAMPLES))
                assert not [
                    sql for sql in queries if sql.startswith(("INSERT", "UPDATE", "DELETE"))
                ]
                assert method == "get" or response.status_code in (403, 405)
                readable += response.status_code == 200
    assert readable > 15
