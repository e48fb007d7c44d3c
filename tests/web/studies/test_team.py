from django.contrib.auth.models import User

from intricacy_web.studies.models import Role
from tests.factories import make_researcher
from tests.web.studies.support import draft, page_of


def add(client, study, name):
    data = {"username": name, "role": Role.VIEWER}
    return client.post(page_of(study, "members"), data, follow=True).text


def test_adding_an_owner_again_does_not_demote_them(signed_in, researcher):
    study = draft(researcher)
    member = study.memberships.create(user=make_researcher("bo"), role=Role.OWNER)
    assert "on the team already, with the owner role" in add(signed_in, study, "bo")
    member.refresh_from_db()
    assert member.role == Role.OWNER


def test_a_deactivated_colleague_is_called_that(signed_in, researcher):
    User.objects.create_user("bo", is_active=False)
    assert "“bo” is deactivated" in add(signed_in, draft(researcher), "bo")


def test_owners_choose_the_team_and_one_always_remains(signed_in, researcher):
    study, colleague = draft(researcher), make_researcher()
    leave = page_of(study, "delete_member", study.memberships.get().pk)

    def give(user, role):
        path = page_of(study, "change_member", study.memberships.get(user=user).pk)
        return signed_in.post(path, {"role": role}, follow=True).text

    assert "No researcher" in add(signed_in, study, "nobody")
    add(signed_in, study, colleague.username)
    assert "needs an owner" in give(researcher, Role.EDITOR)
    assert "needs an owner" in signed_in.post(leave, follow=True).text
    give(colleague, Role.OWNER)
    assert signed_in.post(leave).url == "/admin/"
    assert study.memberships.get().user == colleague


def test_an_editor_neither_chooses_the_team_nor_deletes(signed_in, researcher):
    study = draft(make_researcher())
    member = study.memberships.create(user=researcher, role=Role.EDITOR)
    api = f"/api/studies/{study.pk}/"
    for path in [page_of(study, "members"), page_of(study, "delete"), f"{api}members/"]:
        assert signed_in.post(path).status_code == 403
    assert signed_in.post(page_of(study, "delete_member", member.pk)).status_code == 403
    for path in [api, f"{api}members/{member.pk}/"]:
        assert signed_in.delete(path).status_code == 403
