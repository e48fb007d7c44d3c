"""A study's settings, in groups. Every default is the paper's protocol.

The labels and help texts here serve the settings page and the API's schema alike.
"""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

MAX_TEXT_LENGTH = 20_000
MAX_QUESTIONS = 20
SLIDER_SCALE = (0, 100)


def between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def limit_questions(text: str) -> None:
    if sum(1 for line in text.splitlines() if line.strip()) > MAX_QUESTIONS:
        raise ValidationError(f"A study can ask at most {MAX_QUESTIONS} questions.")


class Wording(models.Model):
    """What participants read. A text left empty is the standard one, in the study's language."""

    language = models.CharField(
        max_length=8,
        choices=settings.LANGUAGES,
        default="en",
        help_text="Of the buttons, and of each standard text that you do not replace.",
    )
    consent_text = models.TextField(
        blank=True,
        max_length=MAX_TEXT_LENGTH,
        help_text="As approved for your study. Standard passages that you leave as they are follow "
        "the language, the screening and the service. Each person's copy is kept as they "
        "accepted it.",
    )
    instructions = models.TextField(
        blank=True, max_length=MAX_TEXT_LENGTH, help_text="Shown once, before the first image."
    )
    question = models.CharField(
        blank=True,
        max_length=300,
        help_text="Shown with every image. Change it to collect ratings of beauty or quality.",
    )
    low_label = models.CharField("left end of the slider", blank=True, max_length=60)
    high_label = models.CharField("right end of the slider", blank=True, max_length=60)
    ask_closing_questions = models.BooleanField("ask questions after the last image", default=True)
    closing_questions = models.TextField(
        blank=True,
        max_length=MAX_TEXT_LENGTH,
        validators=[limit_questions],
        help_text=f"Up to {MAX_QUESTIONS}, one to a line. The first should ask what "
        "drove the ratings.",
    )

    class Meta:
        abstract = True


class Protocol(models.Model):
    class Screening(models.TextChoices):
        GENERATED = "generated", "Six generated plates"
        UPLOADED = "uploaded", "My own plates"
        OFF = "off", "No screening"

    class Devices(models.TextChoices):
        COMPUTERS = "computers", "Computers only"
        TABLETS = "tablets", "Computers and tablets"
        PHONES = "phones", "Computers, tablets and phones"

    screening = models.CharField(
        "colour-vision screening", max_length=10, choices=Screening, default=Screening.GENERATED
    )
    pass_mark = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=between(1, 50),
        help_text="How many plates must be read correctly. Empty: all of them.",
    )
    practice_trials = models.PositiveSmallIntegerField(
        default=7,
        validators=between(0, 50),
        help_text="Each shows a different practice image. These ratings are never analysed.",
    )
    max_side = models.PositiveSmallIntegerField(
        "size limit, in pixels",
        default=1024,
        validators=between(64, 4096),
        help_text="Larger images are reduced to this longest side, to be shown and measured. "
        "Changing it makes the images anew from the files that you uploaded.",
    )
    devices = models.CharField(
        "devices that may take part",
        max_length=10,
        choices=Devices,
        default=Devices.TABLETS,
        help_text="Others are turned away before consent. A phone shows the images much smaller.",
    )
    min_scale = models.FloatField(
        "smallest display scale",
        null=True,
        blank=True,
        validators=between(0.1, 1),
        help_text="In a small window all images shrink alike. Below this factor (0.5 is half "
        "size), the person is asked for a larger window. Empty: half size, or as much less as "
        "small devices of the kinds above need.",
    )
    blank_ms = models.PositiveSmallIntegerField(
        "blank screen between images, in milliseconds", default=0, validators=between(0, 5000)
    )
    show_number = models.BooleanField("show the slider's value as a number", default=False)
    hide_thumb = models.BooleanField(
        "hide the slider's handle until it is touched",
        default=False,
        help_text="So that its starting place cannot pull answers towards the middle.",
    )
    repeat_trials = models.PositiveSmallIntegerField(
        "images shown a second time",
        default=0,
        validators=between(0, 100),
        help_text="To see how consistent each person is. Only the first rating is scored.",
    )
    attention_checks = models.PositiveSmallIntegerField(
        default=0,
        validators=between(0, 20),
        help_text="Trials that say, in place of an image, which end to move the slider to.",
    )
    attention_failures_allowed = models.PositiveSmallIntegerField(
        "failed checks allowed",
        null=True,
        blank=True,
        validators=between(0, 20),
        help_text="Whoever fails more than this is left out of the results. Empty: none of a "
        "single check, and one of several.",
    )
    images_per_participant = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=between(3, 10_000),
        help_text="For large sets: each person gets the images that have the fewest ratings so "
        "far. Empty: everyone rates every image.",
    )

    class Meta:
        abstract = True

    @property
    def failures_allowed(self) -> int:
        if self.attention_failures_allowed is None:
            return 1 if self.attention_checks > 1 else 0
        return self.attention_failures_allowed

    @property
    def has_checks_nobody_can_fail(self) -> bool:
        return 0 < self.attention_checks <= self.failures_allowed


class Recruiting(models.Model):
    class Recruiter(models.TextChoices):
        NONE = "none", "A plain link"
        PROLIFIC = "prolific", "Prolific"
        SONA = "sona", "SONA"
        OTHER = "other", "Another service"

    recruiter = models.CharField(
        "participants come from", max_length=10, choices=Recruiter, default=Recruiter.NONE
    )
    id_parameter = models.SlugField(
        "name of the ID in the link",
        blank=True,
        db_index=False,
        help_text="Each ID can take part once, and a link without an ID is refused.",
    )
    completion_code = models.CharField(
        blank=True, max_length=1000, help_text="Shown to a person once all their ratings are saved."
    )
    exit_completed = models.CharField(
        "return address after finishing",
        blank=True,
        max_length=1000,
        help_text="In each return address, {id} stands for the participant's ID.",
    )
    exit_screened_out = models.CharField(
        "return address after being screened out", blank=True, max_length=1000
    )
    exit_no_consent = models.CharField(
        "return address after declining or withdrawing", blank=True, max_length=1000
    )
    exit_failed_attention = models.CharField(
        "return address after failing attention checks", blank=True, max_length=1000
    )
    exit_unsuitable_device = models.CharField(
        "return address if the device does not suit", blank=True, max_length=1000
    )
    exit_no_place = models.CharField(
        "return address if the study is full or closed", blank=True, max_length=1000
    )
    participant_quota = models.PositiveIntegerField(
        "participants wanted",
        null=True,
        blank=True,
        validators=between(1, 1_000_000),
        help_text="People under way hold a place, and the study closes itself when this many have "
        "finished. Empty: no quota.",
    )
    target_ratings = models.PositiveIntegerField(
        "ratings wanted per image",
        null=True,
        blank=True,
        validators=between(1, 1_000_000),
        help_text="The study closes itself when every image has this many. Empty: no target.",
    )
    resume_hours = models.PositiveSmallIntegerField(
        "hours in which to come back",
        default=24,
        validators=between(1, 720),
        help_text="How long someone who was interrupted may continue where they were.",
    )
    reservation_minutes = models.PositiveSmallIntegerField(
        "minutes of silence that count as leaving",
        default=30,
        validators=between(1, 1440),
        help_text="After this, a person's place and the images set aside for them go to others.",
    )

    class Meta:
        abstract = True

    @property
    def has_service(self) -> bool:
        return self.recruiter != self.Recruiter.NONE or bool(self.id_parameter)


class Analysis(models.Model):
    class Estimator(models.TextChoices):
        ADJUSTED = "adjusted", "Mean z-score, adjusted for who saw which images"
        ZSCORE = "zscore", "Mean z-score, never adjusted (the paper's)"
        P913 = "p913", "Rater bias and inconsistency (ITU-T P.913)"

    class ModelKind(models.TextChoices):
        PSO = "pso", "Particle swarm (the paper's)"
        RIDGE = "ridge", "Ridge regression"
        DEEP = "deep", "Deep features"

    estimator = models.CharField(
        "from ratings to scores",
        max_length=10,
        choices=Estimator,
        default=Estimator.ADJUSTED,
        help_text="When everyone rates every image, both kinds of z-score are the paper's.",
    )
    outlier_sd = models.FloatField(
        "outlier limit, in standard deviations",
        default=2.0,
        validators=between(1, 10),
        help_text="A z-score further than this from its image's mean is dropped.",
    )
    model_kind = models.CharField(
        "model that predicts the scores", max_length=10, choices=ModelKind, default=ModelKind.PSO
    )
    seed = models.PositiveIntegerField(
        "random seed",
        default=0,
        validators=between(0, 2**31 - 1),
        help_text="The same data and the same seed always give the same fit.",
    )

    class Meta:
        abstract = True


def names_in(*groups: type[models.Model]) -> list[str]:
    return [field.name for group in groups for field in group._meta.fields]


SETTINGS = names_in(Wording, Protocol, Recruiting, Analysis)
# What gives a rating its meaning. The consent text does not, and each person's copy is kept.
DESIGN_SETTINGS = [name for name in names_in(Wording, Protocol) if name != "consent_text"]
# The part of it that imported ratings share. They went through no procedure of ours.
IMPORT_SETTINGS = ["question", "low_label", "high_label", "max_side"]
