import re

import pytest
from django.test import Client

from intricacy_web.forms.models import Submission
from intricacy_web.studies.models import Role, Study
from tests.factories import make_researcher
from tests.web.studies.support import draft, page_of

NEW = "/admin/study/new/"


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


def opened(client, page):
    """A function that sends a form as this view of the page would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]

    def send(address, **fields):
        data = {"csrfmiddlewaretoken": token, **fields}
        return client.post(address, data, follow=True, HTTP_REFERER=f"http://testserver{page}")

    return send


def test_a_form_sent_twice_acts_once_and_leads_to_the_same_page(signed_in):
    send = opened(signed_in, NEW)
    first, second = send(NEW, name="Scenes"), send(NEW, name="Scenes")
    assert first.context["study"] == second.context["study"] == Study.objects.get()


def test_the_same_values_from_a_new_view_of_the_page_act_again(signed_in):
    for _ in range(2):
        opened(signed_in, NEW)(NEW, name="Scenes")
    assert Study.objects.count() == 2


def test_a_repeat_of_a_form_under_way_does_not_act(signed_in):
    send = opened(signed_in, NEW)
    send(NEW, name="Scenes")
    Submission.objects.update(led_to="")
    assert "is being carried out" in send(NEW, name="Scenes").text
    assert Study.objects.count() == 1


def test_a_refused_form_can_be_sent_again(signed_in, researcher):
    study = draft(researcher)
    team = page_of(study, "members")
    send = opened(signed_in, team)
    assert "No researcher" in send(team, username="bo", role=Role.VIEWER).text
    make_researcher("bo")
    send(team, username="bo", role=Role.VIEWER)
    assert study.memberships.count() == 2


def test_removing_what_another_tab_removed_returns_to_the_page(signed_in, researcher):
    study = draft(researcher)
    member = study.memberships.create(user=make_researcher(), role=Role.VIEWER)
    tabs = [opened(signed_in, page_of(study, "members")) for _ in range(2)]
    _, second = (send(page_of(study, "delete_member", member.pk)) for send in tabs)
    assert second.status_code == 200
    assert "no longer there" in second.text


def test_signing_in_after_a_form_returns_to_its_page_and_not_its_action(signed_in, researcher):
    study = draft(researcher)
    send = opened(signed_in, page_of(study, "setup"))
    signed_in.session.flush()
    reply = send(page_of(study, "act"), action="duplicate")
    assert reply.redirect_chain == [(f"/admin/login/?next={page_of(study, 'setup')}", 302)]
    assert "nothing was changed" in reply.text
