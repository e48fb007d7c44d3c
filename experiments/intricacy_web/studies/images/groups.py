"""Which images belong together. That changes no rating, so the design's lock does not apply."""

import io
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Stimulus, Study

if TYPE_CHECKING:
    from intricacy.tables import Source, Warn

MAX_GROUP_LENGTH = 255


@transaction.atomic
def set_group(study: Study, stimuli: QuerySet[Stimulus], group: str) -> int:
    """An empty group leaves each image on its own. Returns how many images changed."""
    group = _checked(group)
    hold(study)
    if changed := stimuli.exclude(group=group).update(group=group):
        study.mark_data_changed()
    return changed


@transaction.atomic
def set_groups(study: Study, groups: Mapping[str, str], warn: "Warn") -> int:
    """By the names of images to rate. Those that are not named keep their groups."""
    from intricacy.tables import match_names

    hold(study)
    images = {
        image.name: image
        for image in study.stimuli.filter(is_practice=False).only("name", "group", "study")
    }
    matches = match_names(groups, images)
    pairs = (replace(matches, unused=[]) if matches.pairs else matches).checked(warn, "group")
    changes = sorted(
        (group, images[image].pk)
        for name, image in pairs.items()
        if (group := _checked(groups[name])) != images[image].group
    )
    for group, members in groupby(changes, key=lambda change: change[0]):
        Stimulus.objects.filter(pk__in=[pk for _, pk in members]).update(group=group)
    if changes:
        study.mark_data_changed()
    return len(changes)


def read_groups(source: "Source", warn: "Warn") -> dict[str, str]:
    """From a table with a column of image names, and one called `group`."""
    from intricacy.tables import headers, read_table

    if getattr(source, "size", 0) > limits.MAX_GROUPS_BYTES:
        raise InputError(f"The table is over {limits.MAX_GROUPS_BYTES // limits.MB} MB.")
    table = read_table(source, (*headers.IMAGE, "name", "group"), warn)
    names = table.text(table.require(*headers.IMAGE, "name"))
    groups: dict[str, str] = {}
    for row, group in enumerate(table.text(table.require("group"))):
        if not names[row]:
            raise table.error(row, "there is a group, but no image.")
        if groups.setdefault(names[row], group) != group:
            raise table.error(row, f"'{names[row]}' is in an earlier row too, with another group.")
    return groups


def pasted_table(text: str) -> io.BytesIO:
    """Two columns that are copied from a spreadsheet often come without their headers."""
    first_line = text.strip().splitlines()[0]
    separator = next((mark for mark in "\t;" if mark in first_line), ",")
    if "group" not in [cell.strip(' "').lower() for cell in first_line.split(separator)]:
        text = f"image{separator}group\n{text}"
    file = io.BytesIO(text.encode("utf-8-sig"))
    file.name = "The pasted table"
    return file


def _checked(group: str) -> str:
    group = " ".join(group.split())
    if len(group) > MAX_GROUP_LENGTH or "\0" in group:
        raise InputError(f"A group's name is text of at most {MAX_GROUP_LENGTH} characters.")
    return group
