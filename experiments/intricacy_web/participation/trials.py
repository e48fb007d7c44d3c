"""What happens during the trials: images are fetched, and ratings are saved."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from intricacy_web.participation.attention import draw_instruction
from intricacy_web.participation.models import Incident, Trial, Visit
from intricacy_web.participation.prepared import Prepared
from intricacy_web.participation.presence import find_visit, is_expired, touch
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies.images.reading import LostFileError, is_lost, read_file, stimulus_png
from intricacy_web.studies.models import Stimulus
from intricacy_web.studies.wording import attention_instruction

# While someone rates, `last_seen_at` is at most this old. A reservation lasts a minute or more.
TOUCH_INTERVAL = timedelta(seconds=30)
# Nobody finishes, and is paid, without rating nearly all of their images.
MAX_SHARE_LEFT_OUT = 0.1
RECORDED = ("rating", "response_ms", "shown_width", "shown_height", "pixel_ratio", "lost_focus")
# These two run for every trial, and building a query with the ORM takes longer than running it.
WRITE_RATING = Prepared(f"""
    UPDATE participation_trial SET {", ".join(f"{name} = %s" for name in RECORDED)}, rated_at = %s
    WHERE rating IS NULL AND position = %s AND visit_id = (
        SELECT id FROM participation_visit
        WHERE secret_hash = %s AND step = '{Visit.Step.TRIALS}' AND last_seen_at >= %s
    )
""")
FIND_IMAGE = """
    SELECT stimulus.id, stimulus.image, trial.expected, visit.kind
    FROM participation_visit visit
    JOIN participation_trial trial ON trial.visit_id = visit.id
    LEFT JOIN studies_stimulus stimulus ON stimulus.id = trial.stimulus_id
    WHERE trial.position = %s AND visit.secret_hash = %s
"""


def save_rating(secret: str, position: int, given: Mapping[str, Any]) -> bool:
    """Write a rating once, and return whether the visit may go on. Sending it again is harmless.

    A rating that arrives after the time limit is kept, but does not revive its visit.
    """
    if _write(secret, position, given, seen_since=timezone.now() - TOUCH_INTERVAL):
        return True
    with transaction.atomic():
        visit = find_visit(secret, lock=True)
        if not _write(secret, position, given, seen_since=visit.last_seen_at):
            stored = _trial(visit, position).rating
            if stored != given["rating"]:
                raise RefusalError(Reason.WRONG_STEP if stored is None else Reason.ALREADY_RATED)
        if is_expired(visit):
            return False
        touch(visit)
        return True


def _write(secret: str, position: int, given: Mapping[str, Any], seen_since: datetime) -> bool:
    adapt = connection.ops.adapt_datetimefield_value
    values = [*map(given.get, RECORDED), adapt(timezone.now())]
    return bool(WRITE_RATING.rows_changed([*values, position, secret, adapt(seen_since)]))


def trial_picture(secret: str, position: int) -> bytes:
    """A PNG. An attention check is one too, so that no reply sets it apart from other trials."""
    with connection.cursor() as cursor:
        cursor.execute(FIND_IMAGE, [position, secret])
        found = cursor.fetchone()
    if not found:
        raise RefusalError(Reason.NO_SUCH_ITEM)
    stimulus, image, expected, kind = found
    if kind == Visit.Kind.PREVIEW:
        find_visit(secret)  # which refuses a preview that has lapsed
    if not image:
        return draw_instruction(attention_instruction(find_visit(secret).study, expected))
    try:
        return read_file(image)
    except LostFileError:
        return stimulus_png(Stimulus.objects.get(pk=stimulus))


def record_load_failure(secret: str, position: int) -> bool:
    """Return whether the browser should go on trying. If not, the trial is left out of the visit.

    Only an image that the server has lost is left out. A slow line fails the largest files, which
    are the most complex images, so going by the browser's word would bias the ratings.
    """
    stimulus = _trial(find_visit(secret), position).stimulus
    is_gone = stimulus is not None and is_lost(stimulus)
    with transaction.atomic():
        visit = find_visit(secret, lock=True)
        trial = _trial(visit, position)
        # Once for each image of a visit, however often its browser tries.
        visit.incidents.get_or_create(kind=Incident.Kind.LOAD_FAILURE, stimulus=stimulus)
        if is_gone and _may_be_left_out(visit, trial):
            # Its repeat goes with it, or would be taken for the first showing.
            showings = visit.trials.filter(stimulus=stimulus, rating=None)
            showings.update(failed_loads=(trial.failed_loads or 0) + 1)
        return not visit.trials.left_out().filter(position=position).exists()


def _may_be_left_out(visit: Visit, trial: Trial) -> bool:
    return (
        visit.step == Visit.Step.TRIALS
        and trial == visit.trials.to_rate().order_by("position").first()
        and visit.trials.left_out().count() < MAX_SHARE_LEFT_OUT * visit.trials.count()
    )


def _trial(visit: Visit, position: int) -> Trial:
    if trial := visit.trials.filter(position=position).first():
        return trial
    raise RefusalError(Reason.NO_SUCH_ITEM)
