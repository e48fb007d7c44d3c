"""From a file to a study's data: read it, check it, and match its names."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from intricacy import tables
from intricacy.errors import InputError
from intricacy.scoring import Ratings
from intricacy.tables.table import listing
from intricacy_web.results.importing.pooling import Scale, check_pooling, check_scale
from intricacy_web.results.importing.writing import write_ratings
from intricacy_web.results.models import Import, ImportedScore
from intricacy_web.studies.bulk import insert_rows
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Study

MAX_RATINGS = 2_000_000
MAX_PARTICIPANTS = 30_000
MAX_NAME_LENGTH = 200


def import_scores(study: Study, file: IO[bytes], by: User) -> Import:
    source = Import(study=study, kind=Import.Kind.SCORES, by=by, participants=0)
    scores = tables.read_scores(file, source.warnings.append)
    with transaction.atomic():
        hold(study)
        check_pooling(study, None)
        ids = _match(source, scores, "score")
        source.images = source.values = len(ids)
        _record(source, file)
        rows = ((source.pk, pk, scores[name]) for name, pk in ids.items())
        insert_rows(ImportedScore, ["source_id", "stimulus_id", "score"], rows)
        study.mark_data_changed()
    return source


def import_ratings(
    study: Study,
    file: IO[bytes],
    by: User,
    answers: IO[bytes] | None = None,
    scale: Scale = None,
    **columns: Any,
) -> Import:
    """`answers` has each person's free text, and `columns` are those of `read_ratings`."""
    source = Import(study=study, kind=Import.Kind.RATINGS, by=by, state=Import.State.WRITING)
    source.scale_low, source.scale_high = scale or (None, None)
    warn = source.warnings.append
    ratings = tables.read_ratings(file, warn, **columns)
    texts = tables.read_answers(answers, warn) if answers else {}
    _check_ratings(ratings, texts)
    check_scale(ratings.value, scale)
    with transaction.atomic():
        hold(study)
        check_pooling(study, scale)
        ids = _match(source, ratings.images, "rating")
        ratings = ratings.select(np.array([name in ids for name in ratings.images])[ratings.image])
        people = [ratings.participants[code] for code in np.unique(ratings.participant)]
        labels = _new_labels(study, people)
        if strangers := [name for name in texts if name not in labels]:
            warn(f"Answers left out, from people with no ratings: {listing(strangers)}.")
        source.participants, source.images, source.values = len(people), len(ids), len(ratings)
        _record(source, file)  # which locks the images, and keeps other imports out
    write_ratings(source, ratings, labels, ids, texts)
    return source


def _check_ratings(ratings: Ratings, texts: Mapping[str, str]) -> None:
    if len(ratings) > MAX_RATINGS or len(ratings.participants) > MAX_PARTICIPANTS:
        raise InputError(
            f"One import takes up to {MAX_RATINGS:,} ratings by {MAX_PARTICIPANTS:,} participants. "
            "Split the file by participant."
        )
    if max(map(len, ratings.participants)) > MAX_NAME_LENGTH:
        raise InputError(f"A participant's name is longer than {MAX_NAME_LENGTH} characters.")
    if any("\0" in text for text in [*ratings.participants, *texts.values()]):
        raise InputError("A name or an answer holds a NUL character, so the file is damaged.")


def _match(source: Import, names: Iterable[str], what: str) -> dict[str, int]:
    ids = dict(source.study.stimuli.filter(is_practice=False).values_list("name", "pk"))
    if not ids:
        raise ConflictError("Upload the images first, so that the file's names can be matched.")
    pairs = tables.match_names(names, ids).checked(source.warnings.append, what)
    return {name: ids[image] for name, image in pairs.items()}


def _new_labels(study: Study, people: list[str]) -> dict[str, str]:
    """A file's names may identify people, so each gets a label, and is kept as an outside ID."""
    taken = {name for names in study.visits.values_list("label", "outside_id") for name in names}
    if again := [name for name in people if name in taken]:
        raise ConflictError(
            f"This study already has participants named {listing(again)}. If they are the same "
            "people, they would count twice. If they are others, rename them in the file."
        )
    labels = (f"I{number:04}" for number in range(1, len(taken) + len(people) + 1))
    return dict(zip(people, (label for label in labels if label not in taken), strict=False))


def _record(source: Import, file: IO[bytes]) -> None:
    source.file_name = file.name[-255:]
    source.warnings = [warning.replace("\0", "") for warning in source.warnings]
    source.save()
