"""A study's members. It always keeps an owner."""

from django.contrib.auth.models import User
from django.db import transaction

from intricacy.errors import InputError
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Membership, Role, Study


@transaction.atomic
def add_member(study: Study, username: str, role: int) -> Membership:
    hold(study)
    if member := study.memberships.filter(user__username=username).first():
        raise ConflictError(
            f"{username} is on the team already, with the {member.get_role_display().lower()} "
            "role. You can change that in the list."
        )
    return set_role(study, username, role)


@transaction.atomic
def set_role(study: Study, username: str, role: int) -> Membership:
    """Add a member, or change a member's role."""
    hold(study)
    user = User.objects.filter(username=username).first()
    if user is None:
        raise InputError(f"No researcher has the user name “{username}”.")
    if not user.is_active:
        raise InputError(f"The account “{username}” is deactivated.")
    if role != Role.OWNER:
        _check_not_last_owner(study, user)
    return study.memberships.update_or_create(user=user, defaults={"role": role})[0]


@transaction.atomic
def remove_member(study: Study, member: Membership) -> None:
    hold(study)
    _check_not_last_owner(study, member.user)
    member.delete()


def _check_not_last_owner(study: Study, user: User) -> None:
    if list(
        User.objects.filter(is_active=True, memberships__study=study, memberships__role=Role.OWNER)
    ) == [user]:
        raise ConflictError("A study needs an owner. Make someone else an owner first.")
