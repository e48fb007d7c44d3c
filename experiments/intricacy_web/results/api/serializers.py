from typing import Any

from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    FloatField,
    IntegerField,
    ModelSerializer,
    Serializer,
)

from intricacy_web.participation.models import Exclusion, Visit
from intricacy_web.results.models import Fit, Job, Rater, Scoring


class WeightSerializer(Serializer[Any]):
    measure = CharField()
    value = FloatField()
    run_sd = FloatField(allow_null=True, help_text="Over the swarm's runs.")
    resample_sd = FloatField(help_text="Over resampled images.")
    low = FloatField(help_text="With `high`, the range of 95% of the resamples.")
    high = FloatField()


class FitSerializer(ModelSerializer[Fit]):
    weights = WeightSerializer(many=True)

    class Meta:
        model = Fit
        exclude = ["study"]


class ScoringSerializer(ModelSerializer[Scoring]):
    class Meta:
        model = Scoring
        fields = [
            *["scored_at", "data_version", "is_imported", "participants", "ratings", "images"],
            *["fewest_ratings", "most_ratings", "reliability", "release"],
        ]


class ProblemSerializer(ModelSerializer[Job]):
    image = CharField(source="stimulus.name", allow_null=True)

    class Meta:
        model = Job
        fields = ["kind", "image", "error", "has_failed"]


class FunnelSerializer(Serializer[Any]):
    consented = IntegerField()
    screened_out = IntegerField()
    under_way = IntegerField()
    left = IntegerField()
    failed_attention = IntegerField()
    withdrawn = IntegerField()
    finished = IntegerField()
    imported = IntegerField()
    excluded = IntegerField()
    left_out = IntegerField(help_text="Not excluded, but with ratings that cannot be scored.")


class LoadFailuresSerializer(Serializer[Any]):
    image = CharField(allow_null=True)
    participants = IntegerField()
    skipped = IntegerField(help_text="Those who went on without it, as its file was lost.")


class ProgressSerializer(Serializer[Any]):
    is_current = BooleanField(help_text="The scores and the fit follow from the data as they are.")
    is_busy = BooleanField(help_text="The workers have something left to do.")
    worker_is_alive = BooleanField()
    images_to_measure = IntegerField()
    images_to_embed = IntegerField()
    problem_count = IntegerField()
    problems = ProblemSerializer(many=True, help_text="The first few tasks that went wrong.")
    load_failures = LoadFailuresSerializer(many=True)
    lost_plates = IntegerField(help_text="Your own plates whose missing files block the screening.")
    funnel = FunnelSerializer()
    scoring = ScoringSerializer()
    fit = FitSerializer(allow_null=True)
    would_differ = serializers.ListField(
        child=CharField(),
        help_text="While an earlier release's results stand: what this one computes differently.",
    )
    needed = CharField(allow_blank=True, help_text="Why the data allow no fit.")


class StalenessSerializer(Serializer[Any]):
    allow_stale = BooleanField(
        default=False, help_text="Answer even while the results are behind the data."
    )


class ScoreSerializer(Serializer[Any]):
    id = IntegerField()
    image = CharField(source="name")
    group = CharField(allow_blank=True)
    rank = IntegerField(allow_null=True)
    n = IntegerField(allow_null=True, help_text="Ratings, without the outliers.")
    outliers = IntegerField(allow_null=True)
    score = FloatField(allow_null=True)
    mean_rating = FloatField(allow_null=True, help_text="Without the outliers.")
    ci_low = FloatField(allow_null=True)
    ci_high = FloatField(allow_null=True)
    mean = FloatField(allow_null=True, help_text="The plain mean of the ratings, outliers too.")
    sd = FloatField(allow_null=True, help_text="Their sample standard deviation.")
    count = IntegerField(allow_null=True, help_text="Their number.")
    prediction = FloatField(allow_null=True, help_text="By the model fitted to all the images.")
    cv_prediction = FloatField(allow_null=True, help_text="By a model fitted without this one.")
    measures = serializers.JSONField(allow_null=True)


class RaterSerializer(ModelSerializer[Rater]):
    class Meta:
        model = Rater
        exclude = ["visit", "study"]


class ParticipantSerializer(ModelSerializer[Visit]):
    has_left = BooleanField()
    included = BooleanField(help_text="Whether their ratings enter the results.")
    quality = RaterSerializer(source="rater", allow_null=True)

    class Meta:
        model = Visit
        fields = [
            *["id", "label", "kind", "status", "has_left", "is_excluded", "included"],
            *["consented_at", "ended_at", "quality"],
        ]


class ExclusionSerializer(ModelSerializer[Exclusion]):
    by = CharField(source="by.username", read_only=True, allow_null=True)

    class Meta:
        model = Exclusion
        fields = ["excluded", "reason", "by", "at"]


class LoggedExclusionSerializer(ExclusionSerializer):
    reason = serializers.SerializerMethodField(
        help_text="Null for a viewer, since it may quote an outside ID."
    )

    def get_reason(self, exclusion: Exclusion) -> str | None:
        return exclusion.reason if self.context["can_edit"] else None
