"""A study's present scores. Each scoring replaces the one before."""

from django.db import models

from intricacy_web.participation.models import Visit
from intricacy_web.results.models.fits import Fit
from intricacy_web.studies.models import Stimulus, Study


class Scoring(models.Model):
    """What the scores were computed from, and how far the fit has followed them."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True)
    data_version = models.PositiveIntegerField(default=0)
    versions = models.TextField(blank=True)  # of the scoring, the measures and the fitting
    release = models.CharField(max_length=40, blank=True)  # of Intricacy
    # Whether a later release has put copies of these results aside, and so may replace them.
    is_kept = models.BooleanField(default=False)
    settings = models.JSONField(default=dict)
    digest = models.CharField(max_length=64, blank=True)  # of the scores, groups and settings
    scored_at = models.DateTimeField(null=True)

    is_imported = models.BooleanField(default=False)  # mean scores, with no ratings behind them
    participants = models.PositiveIntegerField(default=0)
    ratings = models.PositiveBigIntegerField(default=0)
    images = models.PositiveIntegerField(default=0)
    fewest_ratings = models.PositiveIntegerField(default=0)  # of any image, unrated ones included
    most_ratings = models.PositiveIntegerField(default=0)
    rating_range = models.JSONField(null=True)  # the lowest and the highest that anyone gave
    reliability = models.JSONField(null=True)

    # Counts the changes to a fit's inputs. A fit is owed while `fitted_revision` is lower.
    revision = models.PositiveIntegerField(default=0)
    fitted_revision = models.PositiveIntegerField(default=0)
    fit = models.OneToOneField(Fit, models.SET_NULL, null=True, related_name="+")
    needed = models.TextField(blank=True)  # why the data allow no fit

    def __str__(self) -> str:
        return f"Scores of {self.study}"

    def is_scored_at(self, data_version: int) -> bool:
        return self.scored_at is not None and self.data_version == data_version

    @property
    def is_fitted(self) -> bool:
        """Whether the fit, or the lack of one, follows from these scores."""
        return self.fitted_revision == self.revision


class Score(models.Model):
    """An imported mean score has only `score` and `rank`."""

    stimulus = models.OneToOneField(
        Stimulus, models.CASCADE, primary_key=True, related_name="scored"
    )
    study = models.ForeignKey(Study, models.CASCADE, related_name="scores", db_index=False)
    rank = models.PositiveIntegerField()  # 1 is the highest score
    n = models.PositiveIntegerField(null=True)
    outliers = models.PositiveIntegerField(null=True)
    score = models.FloatField()
    mean_rating = models.FloatField(null=True)  # like `n`, without the outliers
    ci_low = models.FloatField(null=True)
    ci_high = models.FloatField(null=True)
    # Of the plain ratings, outliers included.
    mean = models.FloatField(null=True)
    sd = models.FloatField(null=True)
    count = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["study", "rank"], name="scores_by_rank")]

    def __str__(self) -> str:
        return f"Score of {self.stimulus}"


class Rater(models.Model):
    """The quality of a finished participant's ratings, excluded or not."""

    visit = models.OneToOneField(Visit, models.CASCADE, primary_key=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    images = models.PositiveIntegerField()
    agreement = models.FloatField(null=True)
    repeats = models.PositiveIntegerField()
    consistency = models.FloatField(null=True)
    median_ms = models.FloatField(null=True)
    flags = models.JSONField(default=list)
    is_flagged = models.BooleanField()
    left_out = models.TextField(blank=True)  # why these ratings cannot be scored

    def __str__(self) -> str:
        return f"Quality of {self.visit}"
