"""The tables of what participants gave: ratings, their own details, and answers."""

from functools import partial, reduce
from typing import cast

from django.db.models import (
    BooleanField,
    Case,
    Count,
    Exists,
    Expression,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, Coalesce, Replace

from intricacy_web.exports.columns import Column, ExportTable, Options, utc_time
from intricacy_web.participation.models import Answer, Exclusion, Incident, Trial, Visit
from intricacy_web.reports import coding
from intricacy_web.reports.models import Code, Criterion
from intricacy_web.results import read
from intricacy_web.studies.models import Study

PARTICIPANT = "The participant's label in this study. It is not an outside ID."
OUTSIDE_ID = "The ID that came with the visit, such as a Prolific or SONA ID."
GROUP = "Images of one group stay together when the model is tested."
INCLUDED = (
    "TRUE if the row enters the analysis: the participant finished, is not excluded, is no "
    "preview and can be scored (see left_out), and a rating is from a main or repeat trial."
)


def visits(study: Study, options: Options) -> QuerySet[Visit]:
    return (study.visits.all() if options.previews else study.visits.counted()).order_by("pk")


def _ratings(study: Study, options: Options) -> QuerySet[Trial]:
    analysed = Q(visit__in=read.retained(study), kind__in=[Trial.Kind.MAIN, Trial.Kind.REPEAT])
    return (
        Trial.objects.filter(visit__in=visits(study, options), rating__isnull=False)
        .annotate(included=_is(analysed))
        .order_by("visit", "position")
    )


def _participants(study: Study, options: Options) -> QuerySet[Visit]:
    # Those screened out come last, by their random labels: a place in the order would date them.
    label_if_out = Case(When(status=Visit.Status.SCREENED_OUT, then="label"), default=Value(""))
    listed = visits(study, options).order_by(label_if_out, "pk")
    return listed.annotate(included=_is(Q(pk__in=read.retained(study))))


def _answers(study: Study, options: Options) -> QuerySet[Answer]:
    return (
        Answer.objects.filter(visit__in=visits(study, options))
        .annotate(included=_is(Q(visit__in=read.retained(study))))
        .order_by("visit", "position")
    )


def _coded(column: str, study: Study) -> dict[int, str]:
    """By answer, and written as `intricacy report --answers` reads them."""
    from intricacy.criteria.files import ANSWER_COLUMNS, answer_row

    answers = coding.answers_of(study).filter(pk__in=Code.objects.values("answer"))
    criteria = list(Criterion.objects.filter(codebook__study=study))
    return {
        answer.pk: answer_row("", "", codes)[ANSWER_COLUMNS.index(column)]
        for answer, codes in coding.code_answers(answers, criteria).items()
    }


def _is(condition: Q) -> Expression:
    return Case(When(condition, then=True), default=False, output_field=BooleanField())


def _time(field: str) -> Expression:
    """Beside a recruiter's records, a time would name someone who failed the plates."""
    return utc_time(Case(When(~Q(status=Visit.Status.SCREENED_OUT), then=field)))


def _count(rows: QuerySet[Trial] | QuerySet[Incident]) -> Expression:
    """How many of these rows belong to the participant."""
    own = rows.filter(visit=OuterRef("pk")).values("visit").annotate(count=Count("*"))
    return Coalesce(Subquery(own.values("count")), Value(0))


RATINGS = ExportTable(
    "ratings",
    "Ratings",
    "A row per rating, in the order given. Filter on 'included' before analysing: practice trials "
    "and unfinished or excluded participants are listed too.",
    [
        Column("participant", "text", PARTICIPANT, "visit__label"),
        Column("outside_id", "text", OUTSIDE_ID, "visit__outside_id", is_identifying=True),
        Column("trial", "integer", "Position among the participant's trials, from 1.", "position"),
        Column(
            "trial_type",
            "text",
            "One of: practice, main, repeat, attention. Scores use the main trials.",
            "kind",
        ),
        Column("image", "text", "The image's name. An attention check has none.", "stimulus__name"),
        Column("rating", "number", "From 0 to 100 or, if imported, on its own scale."),
        Column("included", "boolean", INCLUDED),
        Column("expected", "integer", "The rating that an attention check asked for."),
        Column(
            "rt_ms", "integer", "Milliseconds from the image's onset to the answer.", "response_ms"
        ),
        Column("rated_at", "time", "When the rating was saved.", utc_time("rated_at")),
        Column("shown_width", "number", "The image's width on the screen, in CSS pixels."),
        Column("shown_height", "number", "The image's height on the screen, in CSS pixels."),
        Column("pixel_ratio", "number", "Device pixels per CSS pixel."),
        Column("lost_focus", "boolean", "TRUE if the window lost the focus during the trial."),
        Column("group", "text", GROUP, "stimulus__group"),
    ],
    _ratings,
)

# The stored list, such as ["constant", "hurried"], without its punctuation.
_FLAGS = reduce(
    lambda text, mark: Replace(text, Value(mark), output_field=TextField()),
    '[]",',
    cast(Expression, Cast("rater__flags", TextField())),
)
_OWN_CHECKS = Trial.objects.filter(
    visit=OuterRef("pk"), kind=Trial.Kind.ATTENTION, rating__isnull=False
)
_LAST_DECISION = Exclusion.objects.filter(visit=OuterRef("pk")).order_by("-pk")

PARTICIPANTS = ExportTable(
    "participants",
    "Participants",
    "A row per person who consented: their status, age, gender, display and quality figures.",
    [
        Column("participant", "text", PARTICIPANT, "label"),
        Column("outside_id", "text", OUTSIDE_ID, is_identifying=True),
        Column("source", "text", f"One of: {', '.join(Visit.Kind.values)}.", "kind"),
        Column("status", "text", f"One of: {', '.join(Visit.Status.values)}."),
        Column("included", "boolean", INCLUDED),
        Column("excluded", "boolean", "TRUE if a researcher excluded them.", "is_excluded"),
        Column(
            "decision_reason",
            "text",
            "The reason given when they were last excluded or restored. It may quote an outside "
            "ID, and so is empty unless those were asked for.",
            Subquery(_LAST_DECISION.values("reason")[:1]),
            may_identify=True,
        ),
        Column("left_out", "text", "Why their ratings cannot be scored, if so.", "rater__left_out"),
        Column("age", "integer", "In years, if they gave it."),
        Column("gender", "text", f"If they gave it, one of: {', '.join(Visit.Gender.values)}."),
        Column(
            "consented_at",
            "time",
            "When they consented, unless screened out.",
            _time("consented_at"),
        ),
        Column(
            "ended_at", "time", "When their visit ended, unless screened out.", _time("ended_at")
        ),
        Column("dark_bands", "integer", "Dark bands that they told apart on the gray chart."),
        Column("light_bands", "integer", "Light bands that they told apart on the gray chart."),
        Column("display_scale", "number", "The factor by which images were scaled to fit."),
        Column(
            "images_rated",
            "integer",
            "Main trials that they answered.",
            _count(Trial.objects.filter(kind=Trial.Kind.MAIN, rating__isnull=False)),
        ),
        Column(
            "images_skipped",
            "integer",
            "Main trials that have no rating because the server had lost the image.",
            _count(Trial.objects.left_out().filter(kind=Trial.Kind.MAIN)),
        ),
        Column(
            "interruptions",
            "integer",
            "Times that their page was loaded again, as it is after a skipped image too.",
            _count(Incident.objects.filter(kind=Incident.Kind.INTERRUPTION)),
        ),
        Column(
            "load_failures",
            "integer",
            "Images that failed to load at least once, whether or not they loaded later.",
            _count(Incident.objects.filter(kind=Incident.Kind.LOAD_FAILURE)),
        ),
        Column(
            "agreement",
            "number",
            "Pearson's r with the mean z-score of the others.",
            "rater__agreement",
        ),
        Column(
            "consistency",
            "number",
            "Pearson's r between the showings of repeated images.",
            "rater__consistency",
        ),
        Column("median_ms", "number", "Their median response time.", "rater__median_ms"),
        Column(
            "flags",
            "text",
            "Signs of careless answers, separated by spaces. They exclude nobody.",
            _FLAGS,
        ),
        Column(
            "attention_checks_failed",
            "integer",
            "How many attention checks they failed. Empty if they answered none.",
            Case(When(Exists(_OWN_CHECKS), then=_count(Trial.objects.failed_checks()))),
        ),
    ],
    _participants,
)

ANSWERS = ExportTable(
    "answers",
    "Answers",
    "A row per participant and closing question.",
    [
        Column("participant", "text", PARTICIPANT, "visit__label"),
        Column("outside_id", "text", OUTSIDE_ID, "visit__outside_id", is_identifying=True),
        Column("question_number", "integer", "From 1. The first asks for criteria.", "position"),
        Column("question", "text", "The question as it was asked."),
        Column("answer", "text", "What the participant wrote.", "text"),
        Column(
            "codes",
            "text",
            "The criteria that a researcher confirmed, separated by semicolons, or 'none'. Empty "
            "until any is decided, and unless this is an included answer to the first question.",
            "pk",
            lookup=partial(_coded, "codes"),
        ),
        Column("included", "boolean", INCLUDED),
        Column(
            "unchecked",
            "text",
            "Criteria that were added after `codes` was confirmed, and that nobody has decided on "
            "for this answer.",
            "pk",
            lookup=partial(_coded, "unchecked"),
        ),
    ],
    _answers,
)
