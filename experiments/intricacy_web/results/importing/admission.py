"""From files to a study's data: read them, check them, and match their names."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from intricacy import tables
from intricacy.errors import InputError
from intricacy.scoring import Ratings
from intricacy.tables import listing
from intricacy.tables.reading import Wanted
from intricacy_web.results.importing.pooling import check_pooling, check_scale
from intricacy_web.results.importing.writing import write_ratings
from intricacy_web.results.models import Import, ImportedScore
from intricacy_web.studies.bulk import insert_rows
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.limits import MB
from intricacy_web.studies.models import Stimulus, Study

MAX_BYTES = 200 * MB
MAX_RATINGS = 2_000_000
MAX_PARTICIPANTS = 30_000
MAX_NAME_LENGTH = 200
DAMAGED = "A name or an answer holds a NUL character, so the file is damaged."

Write = Callable[[], None]  # stores the values, once their import is saved


def check_size(files: Iterable["File[Any]"]) -> None:
    if sum(file.size for file in files) > MAX_BYTES:
        raise InputError(f"The limit for one import is {MAX_BYTES // MB} MB.")


@dataclass(frozen=True)
class Upload:
    files: Sequence["File[Any]"]
    stated: tables.Description = field(default_factory=tables.Description)
    wanted: Wanted = "either"
    answers: "File[Any] | None" = None  # each person's free text

    def read(self) -> tables.Reading:
        check_size([*self.files, self.answers] if self.answers else self.files)
        return tables.understand(list(self.files), self.stated, self.wanted)


@dataclass(frozen=True)
class Review:
    """What an import would store, or why it would be refused."""

    reading: tables.Reading
    source: Import  # with its counts and warnings, and not saved
    problem: InputError | None


def review(study: Study, upload: Upload, by: User) -> Review:
    """Make every check of `import_files`, and store nothing."""
    source, reading = Import(study=study, by=by), upload.read()
    try:
        admit = _check_files(source, reading, upload)
        with transaction.atomic():
            admit()
            transaction.set_rollback(True)
    except InputError as problem:
        return Review(reading, source, problem)
    return Review(reading, source, None)


def import_files(study: Study, upload: Upload, by: User) -> Import:
    source, reading = Import(study=study, by=by), upload.read()
    admit = _check_files(source, reading, upload)
    with transaction.atomic():
        write = admit()
        source.warnings = [warning.replace("\0", "") for warning in source.warnings]
        source.save()  # which locks the images, and keeps other imports out
        if source.kind == Import.Kind.SCORES:
            write()
            return source
    write()
    return source


def _check_files(source: Import, reading: tables.Reading, upload: Upload) -> Callable[[], Write]:
    """Do what needs no lock: on SQLite, a transaction holds up every rating.

    Returns the rest of the admission, which is to run in one.
    """
    summary = reading.checked(source.warnings.append).summary
    assert summary
    names = summary.files
    source.file_name = names[0][-255:] if len(names) == 1 else f"{len(names):,} files"
    source.description, source.summary = reading.description.to_json(), summary.lines()
    if "\\u0000" in json.dumps([source.file_name, source.description, source.summary]):
        raise InputError(DAMAGED)
    if reading.ratings is not None:
        texts = _read_answers(upload.answers, source.warnings.append) if upload.answers else {}
        _check_ratings(reading.ratings, texts)
        check_scale(reading.ratings.value, reading.description.scale)
        return partial(_admit_ratings, source, reading, reading.ratings, texts)
    if upload.answers:
        raise InputError("Free-text answers go with ratings, and this file holds mean scores.")
    return partial(_admit_scores, source, reading, reading.scores or {})


def _admit_scores(source: Import, reading: tables.Reading, scores: Mapping[str, float]) -> Write:
    hold(source.study)
    check_pooling(source.study, None)
    ids = _match(source, scores, "score")
    _take_groups(source, reading.groups, ids)
    source.kind, source.participants = Import.Kind.SCORES, 0
    source.images = source.values = len(ids)

    def write() -> None:
        rows = ((source.pk, pk, scores[name]) for name, pk in ids.items())
        insert_rows(ImportedScore, ["source_id", "stimulus_id", "score"], rows)
        source.study.mark_data_changed()

    return write


def _admit_ratings(
    source: Import, reading: tables.Reading, ratings: Ratings, texts: Mapping[str, str]
) -> Write:
    warn, scale = source.warnings.append, reading.description.scale
    hold(source.study)
    check_pooling(source.study, scale)
    ids = _match(source, ratings.images, "rating")
    _take_groups(source, reading.groups, ids)
    ratings = ratings.select(np.array([name in ids for name in ratings.images])[ratings.image])
    people = [ratings.participants[code] for code in np.unique(ratings.participant)]
    labels = _new_labels(source.study, people)
    if strangers := [name for name in texts if name not in labels]:
        warn(f"Answers left out, from people with no ratings: {listing(strangers)}.")
    source.kind, source.state = Import.Kind.RATINGS, Import.State.WRITING
    source.scale_low, source.scale_high = scale or (None, None)
    source.participants, source.images, source.values = len(people), len(ids), len(ratings)
    return partial(write_ratings, source, ratings, labels, ids, texts)


def _read_answers(file: "File[Any]", warn: tables.Warn) -> dict[str, str]:
    try:
        return tables.read_answers(file, warn)
    except tables.UnsettledError as error:
        raise error.only() from None  # The description is of the ratings alone.


def _check_ratings(ratings: Ratings, texts: Mapping[str, str]) -> None:
    if len(ratings) > MAX_RATINGS or len(ratings.participants) > MAX_PARTICIPANTS:
        raise InputError(
            f"One import takes up to {MAX_RATINGS:,} ratings by {MAX_PARTICIPANTS:,} participants. "
            "Import them in parts, by participant."
        )
    if max(map(len, ratings.participants)) > MAX_NAME_LENGTH:
        raise InputError(f"A participant's name is longer than {MAX_NAME_LENGTH} characters.")
    if any("\0" in text for text in [*ratings.participants, *texts.values()]):
        raise InputError(DAMAGED)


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


def _take_groups(source: Import, groups: Mapping[str, str], ids: Mapping[str, int]) -> None:
    """Without its groups, the fit of an imported set would flatter."""
    given = {ids[name]: group for name, group in groups.items() if name in ids}
    longest = Stimulus._meta.get_field("group").max_length or 0
    if any(len(group) > longest or "\0" in group for group in given.values()):
        raise InputError(f"A group's name must be text of at most {longest} characters.")
    ungrouped = source.study.stimuli.filter(group="").values_list("pk", flat=True)
    if images := [Stimulus(pk=pk, group=given[pk]) for pk in ungrouped if pk in given]:
        Stimulus.objects.bulk_update(images, ["group"], batch_size=500)
        source.summary.append(f"Images that get their group from the file: {len(images):,}.")
